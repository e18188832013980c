:- module(hunch_markov_command,
          [ mln_command/2               % +Action, +Options
          ]).

/** <module> hunch mln infer and hunch mln learn
*/

:- use_module(alchemy).
:- use_module(alchemy_syntax).
:- use_module(databases).
:- use_module(declarations, [argument_type/3]).
:- use_module(inference, [report_methods/2, solver_settings/3]).
:- use_module(messages, [raise/2]).
:- use_module(native).
:- use_module(theory).
:- autoload(learn, [learn_worlds/5]).
:- autoload(library(apply), [foldl/4, foldl/5, include/3, maplist/2, maplist/3]).
:- autoload(library(assoc), [empty_assoc/1, get_assoc/3, list_to_assoc/2]).
:- autoload(library(http/json), [json_write_dict/3]).
:- autoload(library(lists), [append/2, append/3, list_to_set/2, member/2, nth1/3, same_length/2]).
:- autoload(library(pairs), [pairs_keys/2, pairs_keys_values/3]).

:- meta_predicate writing(+, +, 0).

%!  mln_command(+Action:oneof([infer, learn]), +Options:list) is det.

mln_command(Action, Options) :-
    set_prolog_flag(stack_limit, 8_000_000_000),        % a database is read whole
    ( number_option(limit, Options, Limit) -> set_prolog_flag(hunch_network_limit, Limit) ; true ),
    forall(( member(Name, [result, output]), Option =.. [Name, File], memberchk(Option, Options) ),
           check_output(File, Options)),
    findall(File, listed(input, Options, File), Files),
    read_mln(Files, Mln),
    action(Action, Mln, Options).

check_output(File, Options) :-
    (   ( \+ access_file(File, write) ; exists_directory(File) )
    ->  throw(usage('Can''t write ~w', [File]))
    ;   member(Name, [input, evidence, training, query_file]),
        listed(Name, Options, Input),
        same_file(Input, File)
    ->  throw(usage('~w is also an input', [File]))
    ;   true
    ).

listed(Name, Options, Item) :-
    Option =.. [Name, Text],
    memberchk(Option, Options),
    atomic_list_concat(Items, ',', Text),
    member(Item, Items),
    Item \== ''.

number_option(Name, Options, Number) :-
    listed(Name, Options, Text),
    (   atom_number(Text, Number)
    ->  true
    ;   throw(usage('Write ~w as a plain number, such as 0.5', [Text]))
    ),
    !.

given(Name, Options) :-
    functor(Option, Name, 1),
    memberchk(Option, Options).

predicate_names(Flag, mln(Predicates, _, _), Options, Names) :-
    findall(Name, listed(Flag, Options, Name), Names),
    (   member(Name, Names),
        \+ memberchk(predicate(Name, _, _, _), Predicates)
    ->  format(atom(Message), '-~w: ~w is not declared', [Flag, Name]),
        throw(error(hunch_error(Message), _))
    ;   true
    ).

source_text(IsQuery, File, text(File, Text, IsQuery)) :-
    file_text(File, Text).

writing(Name, Options, Goal) :-
    Option =.. [Name, File],
    (   memberchk(Option, Options)
    ->  current_output(Usual),
        setup_call_cleanup(open(File, write, Out, [encoding(utf8)]),
                           ( set_output(Out), Goal ),
                           ( set_output(Usual), close(Out) ))
    ;   given(json, Options)
    ->  true
    ;   call(Goal)
    ).

print_json(Options, Value) :-
    (   given(json, Options)
    ->  call(Value, Dict),
        json_write_dict(user_output, Dict, [width(0)]),
        nl(user_output)
    ;   true
    ).

% Weigh is called with the weight and the key of each soft clause.
clause_rules(Clauses, Open, Options, Weigh, Rules) :-
    pairs_keys(Open, Names),
    findall(rule(mln, Annotation, Formula, Where),
            ( member(clause(Weight, Literals, Plus, Where), Clauses),
              clause_rule(Names, Literals, Formula),
              (   Weight == hard
              ->  ( number_option(hard_weight, Options, Heavy) -> Annotation = weight(Heavy) ; Annotation = hard )
              ;   Weight = fixed(Fixed)
              ->  Annotation = weight(Fixed)
              ;   maplist(arg(1), Plus, Key),
                  call(Weigh, Weight, Key, Where, Annotation)
              )
            ),
            Rules).

action(infer, Mln, Options) :-
    findall(Text, inference_text(Options, Text), Texts),
    read_databases(Mln, Texts, Database),
    open_predicates(Mln, Database, Options, Open),
    arg(3, Mln, Clauses),
    clause_rules(Clauses, Open, Options, given_weight, Rules),
    mln_declarations(Mln, Open, Rules, Declarations),
    (   given(print_rules, Options)
    ->  print_database(Declarations, Database, Open)
    ;   memberchk(text(_, _, true), Texts)
    ->  with_database(Database, Open, Observations,
                      infer(world(Declarations, Observations), Database, Options))
    ;   throw(usage('Say what to infer, with -q or -f', []))
    ).
action(learn, Mln, Options) :-
    Mln = mln(Predicates, _, Written),
    findall(Database,
            ( listed(training, Options, File), source_text(false, File, Text), read_databases(Mln, [Text], Database) ),
            Databases),
    (   given(ne, Options)
    ->  predicate_names(ne, Mln, Options, Targets)
    ;   findall(Name, member(predicate(Name, _, plain, _), Predicates), Targets)
    ),
    predicate_names(ow, Mln, Options, Opened),
    findall(Name-Otherwise,
            ( member(predicate(Name, _, _, _), Predicates),
              (   memberchk(Name, Opened)
              ->  Otherwise = none
              ;   (   memberchk(Name, Targets)
                  ;   member(database(Tables, _), Databases),
                      memberchk(table(Name, _, _, _, [_|_], _), Tables)
                  )
              ->  Otherwise = false
              )
            ),
            Open),
    findall(Unit, ( \+ given(noAddUnitClauses, Options), unit_clause(Mln, Targets, Unit) ), Units),
    append(Written, Units, Clauses),
    ( number_option(priorMean, Options, Mean) -> true ; Mean = 0 ),
    clause_rules(Clauses, Open, Options, learnable_weight(Mean), Rules),
    mln_declarations(Mln, Open, Rules, Declarations),
    (   given(print_rules, Options)
    ->  forall(member(Database, Databases), print_database(Declarations, Database, Open))
    ;   learning_options(Databases, Targets, Options, Settings),
        learn_worlds(training_worlds(Declarations, Databases, Open), Declarations, Settings, Weights, _),
        findall(Line, learned_clause(Clauses, Rules, Weights, Databases, Line), Lines),
        writing(output, Options, print_mln(Mln, Lines)),
        print_json(Options, clause_objects(Lines))
    ).

given_weight(soft(Weight), _, _, weight(Weight)).
given_weight(none, _, Where, _) :-
    raise(hunch_error('This formula needs a weight, or a full stop to make it hard. hunch mln learn finds weights.'),
          Where).

inference_text(Options, Text) :-
    (   listed(evidence, Options, File),
        source_text(false, File, Text)
    ;   listed(query_file, Options, File),
        source_text(true, File, Text)
    ;   memberchk(query(Query), Options),
        atom_codes(Query, Codes),
        foldl(separate_atoms, Codes, Separated, 0, _),
        string_codes(Lines, Separated),
        Text = text('-q', Lines, true)
    ).

separate_atoms(Code, Replaced, Depth0, Depth) :-
    ( Code == 0'( -> Depth is Depth0 + 1 ; Code == 0') -> Depth is Depth0 - 1 ; Depth = Depth0 ),
    ( Depth == 0, memberchk(Code, `,;`) -> Replaced = 0'\n ; Replaced = Code ).

% Alchemy closes the predicates that have evidence. Tuffy closes those with a star.
open_predicates(Mln, database(Tables, _), Options, Open) :-
    predicate_names(ow, Mln, Options, Opened),
    predicate_names(cw, Mln, Options, Closed),
    arg(1, Mln, Predicates),
    findall(Name-Otherwise,
            ( member(table(Name, _, True, False, Unknown, Queried), Tables),
              memberchk(predicate(Name, _, Kind, _), Predicates),
              (   ( Queried \== [] ; memberchk(Name, Opened) )
              ->  ( memberchk(Name, Closed) -> throw(usage('~w can''t be both open and closed', [Name])) ; true ),
                  Otherwise = none
              ;   Kind == plain,
                  \+ memberchk(Name, Closed),
                  ( True-False-Unknown == []-[]-[] ; memberchk(predicate(_, _, closed, _), Predicates) )
              ->  Otherwise = none
              ;   Unknown \== [],
                  Otherwise = false
              )
            ),
            Open).

infer(World, database(Tables, _), Options) :-
    (   member(Flag-Asked, [exact-exact, mean_field-mean_field, ms-mc_sat]),
        given(Flag, Options)
    ->  true
    ;   Asked = auto
    ),
    ( ( given(map, Options) ; given(map_all, Options) ) -> BestWorld = true ; BestWorld = false ),
    findall(Setting,
            ( member(Name-Own, [maxSteps-samples, maxSteps-iterations, seed-seed]),
              number_option(Name, Options, Value),
              Setting =.. [Own, Value]
            ),
            Given),
    solver_settings([method(Asked)|Given], BestWorld, Settings),
    build_theory(World, [], built(Theory, Relations, _)),
    arg(1, World, Declarations),
    blaming(Declarations, solver_new(Theory, Settings, Solver, size(Atoms, Clauses, Components))),
    format(user_error, '~D unknown atoms, ~D clauses, ~D components~n', [Atoms, Clauses, Components]),
    blaming(Declarations, foldl(table_answers(Theory-Solver, Relations), Tables, Answers-Used, []-[])),
    sort(Used, Methods),
    ( Asked == auto -> true ; Told = Asked ),
    report_methods(Told, Methods),
    pairs_keys(Methods, All),
    list_to_set(All, Names),
    ( Names == [] -> Listed = exact ; atomic_list_concat(Names, ', ', Listed) ),
    format(user_error, 'Method: ~w~n', [Listed]),
    ( memberchk(_-[_|_], Answers) -> true ; print_message(warning, hunch_markov(nothing_to_infer)) ),
    maplist(answers_text(Options), Answers, Texts),
    writing(result, Options, maplist(write, Texts)),
    print_json(Options, answers_object(Answers, Methods)).

% As in Alchemy, the atoms of the evidence are left out.
table_answers(Theory-Solver, Relations, table(Name, Pattern, True, False, _, Queried), Answers-Used, Rest-Unused) :-
    (   Queried == []
    ->  Answers-Used = Rest-Unused
    ;   memberchk((_:Pattern)-Relation, Relations),
        foldl(query_answers(Theory, Solver, Relation), Queried, Found-Used, []-Unused),
        (   True-False-Queried = []-[]-[_]
        ->  New = Found
        ;   trie_new(Seen),
            forall(( member(Atom, True) ; member(Atom, False) ), ignore(trie_insert(Seen, Atom))),
            include(is_new(Seen), Found, New),
            trie_destroy(Seen)
        ),
        Answers = [Name-New|Rest]
    ).

query_answers(Theory, Solver, Relation, Query, Answers-Used, Rest-Unused) :-
    solver_answers(Theory, Solver, Relation, Query, Found, Methods),
    term_singletons(Query, Singletons),
    term_variables(Query, Variables),
    (   same_length(Singletons, Variables)
    ->  Own = Found
    ;   include(subsumes_term(Query-_), Found, Own)
    ),
    append(Own, Rest, Answers),
    append(Methods, Unused, Used).

is_new(Seen, Atom-_) :-
    trie_insert(Seen, Atom).

answers_text(Options, Name-Answers, Text) :-
    (   given(map, Options)
    ->  include(subsumes_term(_-1.0), Answers, True),
        answer_lines(Name, True, false, Text)
    ;   answer_lines(Name, Answers, true, Text)
    ).

answers_object(Answers, Methods, _{atoms: Atoms, methods: Used}) :-
    findall(_{atom: Text, probability: P},
            ( member(Name-Own, Answers),
              member(Atom-P, Own),
              answer_lines(Name, [Atom-P], false, Line),
              string_concat(Text, "\n", Line)
            ),
            Atoms),
    findall(_{method: Method, converged: Converged}, member(Method-Converged, Methods), Used).

unit_clause(mln(Predicates, _, Clauses), Targets, clause(soft(0), [Atom], [], Where)) :-
    member(predicate(Name, Arguments, _, Where), Predicates),
    memberchk(Name, Targets),
    findall(v(_, Type), ( member(Argument, Arguments), argument_type(Argument, Type, _) ), Variables),
    Atom = atom(Name, Variables),
    \+ ( member(clause(_, [Literal], [], _), Clauses), ( Literal =@= Atom ; Literal =@= not(Atom) ) ).

learnable_weight(Mean, Weight, Key, _, weight(Learnable)) :-
    ( Weight = soft(Initial) -> true ; Initial = Mean ),
    Learnable =.. [t, Initial|Key].

learning_options([database(Tables, _)|_], Names, Options, [targets(Targets), prior(Prior)|Rest]) :-
    findall(Functor/Arity,
            ( member(Name, Names), memberchk(table(Name, Pattern, _, _, _, _), Tables),
              functor(Pattern, Functor, Arity) ),
            Targets),
    (   given(noPrior, Options)
    ->  Prior = none
    ;   number_option(priorStdDev, Options, Prior)
    ->  true
    ;   ( given(ne, Options), \+ given(generative, Options) -> Prior = 2 ; Prior = 100 )
    ),
    findall(Setting,
            ( member(Name-Own, [gMaxIter-iterations, seed-seed]), number_option(Name, Options, Value),
              Setting =.. [Own, Value] ),
            Rest).

training_worlds(Declarations, Databases, Open, Take) :-
    forall(member(Database, Databases),
           with_database(Database, Open, Observations, call(Take, world(Declarations, Observations)))).

% `Weight-Text`. A clause with a weight per constant comes once for each constant of the databases.
learned_clause(Clauses, Rules, Weights, Databases, Weight-Text) :-
    pairs_keys_values(Pairs, Clauses, Rules),
    nth1(Source, Pairs, clause(Written, Literals, Plus, _)-rule(_, Annotation, _, _)),
    (   ( Written == hard ; Written = fixed(_) )
    ->  Weight = Written
    ;   Annotation = weight(Learnable),
        Learnable =.. [t, Initial|_],
        ( memberchk(Source-Learned, Weights) -> list_to_assoc(Learned, ByKey) ; empty_assoc(ByKey) ),
        maplist(seen_constant(Databases), Plus, Key),
        ( get_assoc(Key, ByKey, Value) -> Weight = soft(Value) ; Weight = soft(Initial) )
    ),
    clause_text(Literals, Text).

seen_constant(Databases, v(const(Constant), Type), Constant) :-
    findall(Constants, ( member(database(_, Domains), Databases), memberchk(Type-Constants, Domains) ), Lists),
    append(Lists, All),
    sort(All, Sorted),
    member(Constant, Sorted).

clause_text(Literals, Text) :-
    term_variables(Literals, Variables),
    foldl(name_variable, Variables, 1, _),
    disjunction(Literals, Formula),
    formula_text(Formula, Text).

name_variable(var(Name), Number, Next) :-
    atom_concat(a, Number, Name),
    Next is Number + 1.

disjunction([Literal], Literal) :- !.
disjunction([Literal|Literals], or(Literal, Rest)) :- disjunction(Literals, Rest).

% The constants of a file that holds nothing else belong to the training data, and are left out.
print_mln(mln(Predicates, Types, Clauses), Lines) :-
    forall(( member(type(Type, Constants, File), Types),
             once(( memberchk(predicate(_, _, _, File:_), Predicates) ; memberchk(clause(_, _, _, File:_), Clauses) ))
           ),
           ( atomic_list_concat(Constants, ', ', List), format('~w = {~w}~n', [Type, List]) )),
    maplist(print_predicate, Predicates),
    nl,
    forall(member(Weight-Text, Lines), print_clause(Weight, Text)).

print_predicate(predicate(Name, Arguments, Kind, _)) :-
    (   Kind == function
    ->  once(append(Own, [Type], Arguments)),
        format('~w ', [Type])
    ;   Own = Arguments,
        ( Kind == closed -> write(*) ; true )
    ),
    findall(Text, ( member(Argument, Own), ( Argument = one(Each) -> atom_concat(Each, !, Text) ; Text = Argument ) ),
            Texts),
    Atom =.. [Name|Texts],
    atom_text(Atom, Line),
    writeln(Line).

print_clause(hard, Text) :- format('~w.~n', [Text]).
print_clause(fixed(Weight), Text) :- format('@~10g ~w~n', [Weight, Text]).
print_clause(soft(Weight), Text) :- format('~10g ~w~n', [Weight, Text]).

clause_objects(Lines, Objects) :-
    findall(_{clause: Text, weight: Value},
            ( member(Weight-Atom, Lines), atom_string(Atom, Text),
              ( Weight == hard -> Value = hard ; arg(1, Weight, Value) ) ),
            Objects).
