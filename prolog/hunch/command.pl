:- module(hunch_command, []).

/** <module> What the hunch command does, once C++ has read its arguments
*/

:- use_module(loading).
:- use_module(queries).
:- use_module(model, [load_model/1, save_model/1]).
:- use_module(train, [train/3]).
:- autoload('markov/command', [mln_command/2]).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(http/json), [json_write_dict/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(solution_sequences), [limit/2]).

:- public main/3.

%!  main(+Command:atom, +Options:list, -Status:integer) is det.
%
%   Options has `Name(Value)` for each argument that was given, with the value as an atom.

main(Command, Options, Status) :-
    set_stream(user_output, encoding(utf8)),
    set_stream(user_error, encoding(utf8)),
    (   memberchk(json(_), Options)
    ->  set_output(user_error)                  % what goals print must not get into the JSON
    ;   true
    ),
    catch(( prepare(Command, Options), load(Options, Module), command(Command, Module, Options)
          ->  Status = 0
          ;   Status = 1
          ),
          Ball,
          report(Ball, Status)).

report(usage(Format, Arguments), 2) :-
    !,
    print_message(error, format(Format, Arguments)).
report(Ball, 1) :-
    error_text(Ball, Text),
    print_message(error, format('~s', [Text])).

% Finds what would stop the model from being saved before any time goes into training it.
prepare(train, Options) :-
    !,
    output_file(Options, File),
    (   \+ access_file(File, write)
    ->  throw(usage('Can''t write ~w', [File]))
    ;   exists_directory(File)
    ->  throw(usage('~w is a folder', [File]))
    ;   memberchk(kb(Source), Options),
        same_file(Source, File)
    ->  throw(usage('~w is the knowledge base', [File]))
    ;   exists_file(File),
        \+ memberchk(output(_), Options),
        \+ memberchk(model(_), Options)
    ->  throw(usage('~w exists. Train it further with --model, or replace it with --output.', [File]))
    ;   true
    ).
prepare(_, _).

output_file(Options, File) :-
    (   ( memberchk(output(File), Options) ; memberchk(model(File), Options) )
    ->  true
    ;   memberchk(kb(Source), Options),
        file_name_extension(Base, _, Source),
        file_name_extension(Base, safetensors, File)
    ).

load(Options, Module) :-
    import_hunch(user),
    (   memberchk(kb(File), Options)
    ->  kb_path(File, Path),
        (   memberchk(model(Model), Options)
        ->  absolute_file_name(Model, ModelPath),
            nb_setval(hunch_model_file, ModelPath)
        ;   true
        ),
        load_strictly(load_files(user:Path, [encoding(utf8)]), Errors),
        forall(member(Error, Errors), print_message(error, format('~s', [Error]))),
        (   length(Errors, Count),
            Count > 0
        ->  throw(error(load_errors(File, Count), _))
        ;   load_pending_model
        ),
        ( source_file_property(Path, module(Own)) -> Module = Own ; Module = user )
    ;   Module = user
    ).

:- public load_pending_model/0.

load_pending_model :-
    (   nb_current(hunch_model_file, File)
    ->  nb_delete(hunch_model_file),
        load_model(File)
    ;   true
    ).

:- multifile system:term_expansion/2.

% The file's own `?-` goals must already see the model.
system:term_expansion((?- Goal), (?- hunch_command:load_pending_model, Goal)) :-
    nb_current(hunch_model_file, _).

command(toplevel, _, _).
command(mln, _, Options) :-
    member(command(Action), Options),
    Action \== mln,
    mln_command(Action, Options).
command(run, Module, Options) :-
    query_results(Module, Results),
    (   memberchk(json(_), Options)
    ->  findall(_{atom: Text, probability: P}, ( member(Atom-P, Results), term_text(Module, Atom, Text) ), Objects),
        print_json(Objects)
    ;   forall(member(Atom-P, Results), ( term_text(Module, Atom, Text), format('~s: ~10g~n', [Text, P]) ))
    ),
    (   Results == [],
        \+ current_predicate(_, Module:query(_))
    ->  print_message(warning, format('The knowledge base has no query/1', []))
    ;   true
    ).
command(query, Module, Options) :-
    memberchk(goal(Text), Options),
    parse(Module, Text, Goal, Shown),
    (   memberchk(json(_), Options)
    ->  findall(Object, ( solution(Module:Goal, Options), answer_object(Module, Shown, Object) ), Objects),
        print_json(Objects),
        Objects \== []
    ;   findall(x, ( solution(Module:Goal, Options), print_answer(Module, Shown) ), [_|_])
    ->  true
    ;   format(user_error, 'false~n', []),
        fail
    ).
command(train, Module, Options) :-
    (   memberchk(goal(GoalText), Options)
    ->  memberchk(examples(ExamplesText), Options),
        parse(Module, GoalText, Goal, GoalNames),
        parse(Module, ExamplesText, Examples, ExampleNames),
        maplist(share_variable(ExampleNames), GoalNames),
        findall(Setting, training_option(Options, Setting), Settings),
        train(Module:Goal, Module:Examples, Settings)
    ;   get_flag(hunch_trainings, 0)
    ->  throw(usage('Give a goal and its examples, or put a ?- train(...) directive in the knowledge base', []))
    ;   true
    ),
    output_file(Options, File),
    save_model(File),
    (   memberchk(json(_), Options)
    ->  atom_string(File, Name),
        print_json(_{model: Name})
    ;   format(user_error, 'Saved ~w~n', [File])
    ).

solution(Goal, Options) :-
    (   memberchk(limit(Text), Options)
    ->  atom_number(Text, Limit),
        limit(Limit, Goal)
    ;   call(Goal)
    ).

parse(Module, Text, Goal, Names) :-
    read_goal(Module, Text, Term, Names),
    expanded_goal(Module, Term, Goal).

share_variable(Others, Name = Variable) :-
    ignore(memberchk(Name = Variable, Others)).

training_option(Options, Setting) :-
    member(Option, Options),
    Option =.. [Name, Text],
    memberchk(Name, [method, epochs, batch, seed, learning_rate, threads]),
    ( atom_number(Text, Value) -> true ; Value = Text ),
    Setting =.. [Name, Value].

term_text(Module, Term, Text) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(string(Text), '~W', [Copy, [quoted(true), numbervars(true), module(Module)]]).

print_answer(_, []) :-
    !,
    writeln(true).
print_answer(Module, Bindings) :-
    copy_term(Bindings, Copy, Constraints),
    numbervars(Copy-Constraints, 0, _, [singletons(true)]),
    Options = [quoted(true), numbervars(true), module(Module), priority(699)],
    findall(Text,
            (   member(Name = Value, Copy),
                format(string(Text), '~w = ~W', [Name, Value, Options])
            ;   member(Constraint, Constraints),
                term_text(Module, Constraint, Text)
            ),
            Texts),
    atomic_list_concat(Texts, ', ', Line),
    writeln(Line).

answer_object(Module, Bindings, Object) :-
    findall(Name-Json, ( member(Name = Value, Bindings), json_value(Module, Value, Json) ), Pairs),
    dict_pairs(Object, _, Pairs).

json_value(Module, Value, Json) :-
    (   ( integer(Value) ; float(Value), float_class(Value, Class), \+ memberchk(Class, [nan, infinite]) )
    ->  Json = Value
    ;   is_list(Value)
    ->  maplist(json_value(Module), Value, Json)
    ;   ( atom(Value) ; string(Value) )
    ->  atom_string(Value, Json)
    ;   term_text(Module, Value, Json)
    ).

print_json(Value) :-
    json_write_dict(user_output, Value, [width(0)]),
    nl(user_output).
