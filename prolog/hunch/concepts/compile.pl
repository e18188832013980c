:- module(hunch_concepts_compile,
          [ scene_rules/1,              % -Compiled
            compiled_rules/2,           % +Use, -Compiled
            cached_rules/1,             % -Compiled
            remembered/4,               % +Compiled, +Key, :Make, -Value
            new_rule_set/2,             % +Compiled, -Handle
            store_learned/2,            % +Compiled, +Handle
            require_taught/1            % +Uses
          ]).

/** <module> The rules for scenes, in the form that C++ evaluates

Compiled is a dict. Families, groups, rules and weights are numbered from 0, in the order of their lists.

  | definitions | the rules that define classes |
  | rules       | a table of `rule(Instance, Weight, Shown, Where)`, where Weight is a number or `tie` |
  | weights     | a table of `weight(Rule, Key, Value, Learnable, Initial)`, where Value may be `hard` |
  | families    | `Family-family(Head, Arity, IsConcept)` |
  | choices     | an assoc from the id of a choice to `FamilyNumber-Column` |
  | groups      | `group(Template, Clauses)`, and a clause is `clause(Rule, Weight, Factors)` |
  | ties        | as in statements.pl |
  | links       | `Inputs-Goal` for each goal that brings further inputs into a scene |
  | memo        | what is made when it is first needed |
*/

:- use_module('../core', [current_program/1]).
:- use_module('../messages').
:- use_module('../markov/weights', [annotation_weight/4, evaluated_weight/3, learned_weights/2, store_weights/2]).
:- use_module('../model', [in_program/2]).
:- use_module('../question', [declarations_changed/0]).
:- use_module(atoms).
:- use_module(instances).
:- use_module(statements).
:- autoload('../neural', [is_taught/2, rule_set_new/6, rule_set_weights/2]).
:- autoload(library(apply), [foldl/5, maplist/2, maplist/3, maplist/4]).
:- autoload(library(assoc), [list_to_assoc/2]).
:- autoload(library(lists), [append/2, append/3, member/2, nth0/3]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- autoload(library(solution_sequences), [distinct/2, limit/2]).

:- meta_predicate remembered(+, +, 1, -).

most_clauses(1_000_000).

% Mean-field can't keep a hard rule, but this weight leaves a broken one odds of 2e-9.
hard_weight(20.0).

%!  cached_rules(-Compiled:dict) is det.
%!  scene_rules(-Compiled:dict) is semidet.
%
%   For inference. They last until refresh/0 finds a change. The second fails if no rule is for scenes.

cached_rules(Compiled) :-
    current_program(Program),
    (   nb_current(hunch_scene_rules, cached(Program, Cached))
    ->  Compiled = Cached
    ;   compiled_rules(inference, Fresh),
        nb_setval(hunch_scene_rules, cached(Program, Fresh)),
        nb_getval(hunch_scene_rules, cached(_, Compiled))
    ).

scene_rules(Compiled) :-
    cached_rules(Compiled),
    \+ get_dict(groups, Compiled, []).

%!  remembered(+Compiled:dict, +Key:oneof([rule_set, classes]), :Make, -Value) is det.

remembered(Compiled, Key, Make, Value) :-
    get_dict(memo, Compiled, Memo),
    (   get_dict(Key, Memo, none)
    ->  call(Make, Made),
        nb_set_dict(Key, Memo, Made)
    ;   true
    ),
    get_dict(Key, Memo, Value).

%!  compiled_rules(+Use:oneof([inference, training]), -Compiled:dict) is det.

compiled_rules(Use, compiled{definitions: Definitions, rules: RuleTable, weights: WeightTable, families: Families,
                             choices: Choices, groups: Groups, ties: Ties, links: Links,
                             memo: memo{rule_set: none, classes: none}}) :-
    program_statements(Use, Definitions, Statements, Ties),
    foldl(statement_rules(Definitions), Statements, Lists, Weights-0, []-_),
    append(Lists, Rules),
    compound_name_arguments(RuleTable, rules, Rules),
    compound_name_arguments(WeightTable, weights, Weights),
    groups(Rules, Groups),
    families(Groups, Families, Choices),
    findall(Link, distinct(Link, link(Groups, Link)), Links).

statement_rules(Definitions, stated(Module, Weighted, Shown, Statement), Rules, Weights-First, Rest-Next) :-
    (   Weighted = rule(_, Annotation, _, _),
        annotation_weight(Annotation, _, Expression, Key)
    ->  learned_weights(Weighted, Learned)
    ;   Key = []
    ),
    functor(Statement, _, Arity),
    arg(Arity, Statement, Where),
    most_clauses(Most),
    findall(Key-Expression-rule(Instance, _, Shown, Where),
            limit(Most, statement_instance(Definitions, Module, Statement, Instance)),
            Found),
    ( length(Found, Most) -> raise_at(concept(too_many(Most)), Where) ; true ),
    pairs_values(Found, Rules),
    (   Weighted == tie
    ->  maplist(arg(2), Rules, Marks),
        maplist(=(tie), Marks),
        Weights-First = Rest-Next
    ;   ( member(Bound-_-_, Found), \+ ground(Bound) -> raise_at(concept(weight(Annotation)), Where) ; true ),
        keysort(Found, Sorted),
        maplist(by_key, Sorted, Keyed),
        group_pairs_by_key(Keyed, ByKey),
        foldl(number_weight(Weighted, Learned), ByKey, Own, First, Next),
        append(Own, Rest, Weights)
    ).

by_key(Key-Expression-Rule, Key-(Expression-Rule)).

statement_instance(_, _, coin(Id, Inputs, _), instance(Inputs, [Inputs], [1-literal(false, true, Atom)])) :-
    choice_column(Id, Family, _),
    Atom = atom(Family, Id, Inputs, fact(0)).
statement_instance(Definitions, Module, statement(Formulas, Where), Instance) :-
    rule_instance(Definitions, Module, statement(Formulas, Where), Instance).

number_weight(Rule, Learned, Key-Uses, weight(Rule, Key, Value, Learnable, Initial), Number, Next) :-
    Uses = [Expression-_|_],
    pairs_values(Uses, Rules),
    maplist(arg(2), Rules, Numbers),
    maplist(=(Number), Numbers),
    Next is Number + 1,
    Rule = rule(_, Annotation, _, Where),
    (   annotation_weight(Annotation, Learnable, _, _)
    ->  evaluated_weight(Expression, Where, Initial),
        ( memberchk(Key-Known, Learned) -> Value = Known ; Value = Initial )
    ;   Value-Learnable = hard-false,
        hard_weight(Initial)
    ).

% A tie has no clauses here, as C++ keeps it exactly. Its group only makes the rows of its task.
groups(Rules, Groups) :-
    most_clauses(Most),
    findall(Hash-(Template-Clause),
            limit(Most,
                  (   nth0(Number, Rules, rule(Instance, Weight, _, _)),
                      rule_clause(Instance, Weight, Template, Factors),
                      Clause = clause(Number, Weight, Factors),
                      variant_sha1(Template, Hash)
                  )),
            Pairs),
    (   length(Pairs, Most)
    ->  append(_, [_-(_-clause(Last, _, _))], Pairs),
        nth0(Last, Rules, rule(_, _, _, Where)),
        raise_at(concept(too_many(Most)), Where)
    ;   keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, ByHash),
        maplist(group, ByHash, Groups)
    ).

rule_clause(Instance, Weight, Template, Factors) :-
    (   Weight == tie
    ->  once(instance_clause(Instance, template(Inputs, Scopes, _, [Task|_]), Factors)),
        Template = template(Inputs, Scopes, [], [Task])
    ;   instance_clause(Instance, Template, Factors)
    ).

group(_-Pairs, group(Template, Clauses)) :-
    pairs_keys_values(Pairs, [Template|_], All),
    merged(All, Clauses).

% Clauses of one rule that differ only in their last factor are one clause with the sum of those.
merged([], []).
merged([clause(Rule, Weight, Factors)|Clauses], Merged) :-
    (   Weight == tie
    ->  merged(Clauses, Merged)
    ;   once(append(Before, [Last], Factors)),
        alike(Clauses, Rule, Before, Others, Rest),
        append([Last|Others], Sum),
        append(Before, [Sum], Together),
        Merged = [clause(Rule, Weight, Together)|More],
        merged(Rest, More)
    ).

alike([clause(Rule, _, Factors)|Clauses], Rule, Before, [Last|Others], Rest) :-
    append(Before, [Last], Factors),
    !,
    alike(Clauses, Rule, Before, Others, Rest).
alike(Rest, _, _, [], Rest).

% Every network has a family, as any goal may read it. A coin has one only if a rule does.
families(Groups, Families, Choices) :-
    current_program(Program),
    findall(Family-(Id-Column-family(Family, Arity, IsConcept)),
            ( hunch_choice:declared_in(Id, Module),
              in_program(Program, Module),
              choice_column(Id, Family, Column),
              (   Family = head(_, _, Kind, _)
              ->  Kind \== ctc
              ;   once(( member(group(template(_, _, _, Slots), _), Groups), memberchk(Family-_, Slots) ))
              ),
              once(hunch_choice:declared(Id, Inputs, Spec, _)),
              length(Inputs, Arity),
              ( ( Spec = labels(_, _, _, Shown), var(Shown) ; Kind \== fact, Spec = neural_fact(_, _) ) -> IsConcept = true
              ; IsConcept = false )
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, ByFamily),
    findall(Family-Term, member(Family-[_-_-Term|_], ByFamily), Families),
    findall(Id-(Number-Column), ( nth0(Number, ByFamily, _-Members), member(Id-Column-_, Members) ), Columns),
    list_to_assoc(Columns, Choices).

link(_, Inputs-(Module:Goal)) :-
    current_program(Program),
    hunch_concepts:declared(link(Module, Inputs, Goal)),
    in_program(Program, Module).
link(Groups, Inputs-Guard) :-
    member(group(template(_, _, Guards, _), _), Groups),
    member(Guard, Guards),
    Guard = _:_,
    \+ predicate_property(Guard, system),
    term_variables(Guard, Inputs),
    Inputs = [_, _|_].

%!  new_rule_set(+Compiled:dict, -Handle) is det.

new_rule_set(Compiled, Handle) :-
    compiled{families: Families, groups: Groups, ties: Ties, weights: Table} :< Compiled,
    pairs_keys_values(Families, Keys, Terms),
    findall(group(Numbered, Clauses),
            ( member(group(template(_, _, _, Slots), Clauses), Groups),
              findall(Number-Inputs, ( member(Family-Inputs, Slots), nth0(Number, Keys, Family) ), Numbered)
            ),
            NumberedGroups),
    findall(tie(T, C, Labels, Columns),
            ( member(tie(Task, Concepts, Labels, Columns), Ties), nth0(T, Keys, Task), nth0(C, Keys, Concepts) ),
            NumberedTies),
    compound_name_arguments(Table, _, Weights),
    maplist(weight_numbers, Weights, Values, Flags),
    maplist(arg(5), Weights, Initial),
    current_program(Program),
    rule_set_new(Program, Terms, NumberedGroups, NumberedTies, weights(Values, Flags, Initial), Handle).

weight_numbers(weight(_, _, Value, Learnable, Initial), Number, Flag) :-
    ( Value == hard -> Number = Initial ; Number = Value ),
    ( Learnable == true -> Flag = 1 ; Flag = 0 ).

%!  store_learned(+Compiled:dict, +Handle) is det.
%
%   Makes the weights of a rule set those of the program.

store_learned(Compiled, Handle) :-
    get_dict(weights, Compiled, Table),
    compound_name_arguments(Table, _, Weights),
    rule_set_weights(Handle, Values),
    foldl(learned_weight, Weights, Values, Pairs, []),
    group_pairs_by_key(Pairs, ByRule),
    forall(member(Rule-Learned, ByRule), store_weights(Rule, Learned)),
    declarations_changed.

learned_weight(weight(Rule, Key, _, Learnable, _), Value) -->
    ( { Learnable == true } -> [Rule-(Key-Value)] ; [] ).

%!  require_taught(+Uses:list(pair)) is det.
%
%   Uses has `Term-Where`, and the network of each concept among the literals of Term must have learned it. Training
%   measures a model before it has.

require_taught(Uses) :-
    current_program(Program),
    (   \+ nb_current(hunch_training, true),
        distinct(Id, ( member(Term-Where, Uses), sub_term(Literal, Term), nonvar(Literal),
                       Literal = literal(_, Module:Goal, atom(_, Id, _, _)) )),
        is_concept(Module:Goal),
        once(hunch_choice:declared(Id, _, Spec, _)),
        arg(1, Spec, Head),
        \+ is_taught(Program, Head)
    ->  functor(Goal, Name, Arity),
        arg(1, Head, Network),
        raise_at(concept(untaught(Name/Arity, Network)), Where)
    ;   true
    ).
