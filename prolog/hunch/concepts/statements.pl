:- module(hunch_concepts_statements,
          [ program_statements/4,       % +Use, -Definitions, -Statements, -Ties
            network_declarations/2,     % +Use, -Declarations
            couples_networks/0
          ]).

/** <module> What a program says about the scene of a goal

A statement is `stated(Module, Weighted, Shown, statement(Formulas, Where))`. Weighted is the rule that has its weight,
or `tie`. Shown is the formula that explanations give. The Use is `inference` or `training`.
*/

:- use_module('../core', [current_program/1]).
:- use_module('../analysis', [goal_traits/3, watch/1]).
:- use_module('../concepts', []).
:- use_module('../markov', [is_unknown/1, program_declarations/1]).
:- use_module('../markov/formula').
:- use_module('../messages').
:- use_module('../model', [in_program/2]).
:- use_module(atoms).
:- use_module(messages, []).
:- autoload(library(apply), [exclude/3, maplist/2, maplist/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- autoload(library(prolog_code), [comma_list/2, semicolon_list/2]).

%!  program_statements(+Use, -Definitions:list, -Statements:list, -Ties:list) is det.
%
%   Ties has `tie(TaskFamily, ConceptFamily, Labels, Columns)`.

program_statements(Use, Definitions, Statements, Ties) :-
    watch_declarations,
    program_declarations(Declarations),
    findall(Kind-Rule, ( Rule = rule(_, _, _, _), member(Rule, Declarations), rule_kind(Rule, Kind) ), Kinds),
    findall(Rule, member(definition-Rule, Kinds), Definitions),
    findall(Label, task_label(Label), Labels),
    findall(Statement, statement(Use, Kinds, Definitions, Labels, Statement), Statements),
    ties(Labels, Ties).

watch_declarations :-
    maplist(watch, [hunch_markov:declared(_), hunch_concepts:declared(_), hunch_choice:declared_in(_, _)]).

is_for_scenes(_, scene).
is_for_scenes(training, either).

statement(Use, Kinds, _, _, stated(Module, Rule, Formula, statement([Formula], Where))) :-
    member(Kind-Rule, Kinds),
    is_for_scenes(Use, Kind),
    Rule = rule(Module, _, Formula, Where).
statement(_, _, _, Labels, stated(Module, tie, (Task <=> Namesake), statement([Task <=> Namesake], Where))) :-
    member(label(Module, Task, Namesake, _, Where), Labels),
    is_concept(Module:Namesake).
% A label that a rule defines pays the rule's weight for the share of its conditions that fail.
statement(_, _, Definitions, Labels, stated(Module, Rule, (Body ==> Namesake), statement(Formulas, Where))) :-
    member(label(Module, Task, Namesake, _, _), Labels),
    is_derived(Module:Namesake),
    class_bodies(Definitions, Namesake, Bodies),
    Rule = rule(_, _, (_ ==> Head), Where),
    once(( member(Rule, Definitions), subsumes_term(Head, Namesake) )),
    semicolon_list(Body, Bodies),
    comma_list(Body, Conditions),
    maplist(implied_by(Task), Conditions, Formulas).
% The weight of any other definition is the log odds of its coin.
statement(training, _, Definitions, Labels, stated(Module, Rule, Head, coin(Id, Inputs, Where))) :-
    member(Rule, Definitions),
    Rule = rule(Module, weight(t(_)), (_ ==> Head), Where),
    \+ memberchk(label(_, _, Head, _, _), Labels),
    class_bodies(Definitions, Head, _),
    hunch_choice:declared(Id, Inputs, alternatives(weighted(_, _, _), [_-Head], _), Where).

implied_by(Task, Condition, (Task ==> Condition)).

% Namesake is the atom that has the name of one of the task's labels, and the task's inputs.
task_label(label(Module, Task, Namesake, Family-Number, Where)) :-
    \+ \+ hunch_concepts:declared(_),
    current_program(Program),
    hunch_choice:declared(Id, Inputs, labels(Family, Table, Label, Task), Where),
    Family = head(_, _, label, _),
    nonvar(Task),
    hunch_choice:declared_in(Id, Module),
    in_program(Program, Module),
    neural_goal(Module:Task, _),
    arg(Index, Table, Label),
    atomic(Label),
    atom_string(Name, Label),
    Namesake =.. [Name|Inputs],
    ( is_concept(Module:Namesake) -> true ; is_derived(Module:Namesake) ),
    Number is Index - 1.

ties(Labels, Ties) :-
    findall((Concepts-Task-Where)-(Number-Column),
            ( member(label(Module, _, Namesake, Task-Number, Where), Labels),
              neural_goal(Module:Namesake, atom(Concepts, _, _, Outcome)),
              is_concept(Module:Namesake),
              arg(1, Outcome, Column)
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(tie(Groups), Groups, Ties).

tie(Groups, (Concepts-Task-Where)-Pairs, tie(Task, Concepts, Labels, Columns)) :-
    pairs_keys_values(Pairs, Labels, Columns),
    Concepts = head(Network, Outcomes, Kind, _),
    (   member((Concepts-Other-_)-_, Groups),
        Other \== Task
    ->  raise_at(concept(tied_twice(Network)), Where)
    ;   Kind == label,
        \+ ( length(Pairs, Outcomes), arg(2, Task, Outcomes) )
    ->  raise_at(concept(tied_in_part(Network)), Where)
    ;   true
    ).

%!  network_declarations(+Use, -Declarations:list) is det.
%
%   The declarations that make up the program's one Markov network. Call refresh/0 first.

network_declarations(Use, Declarations) :-
    nb_getval(hunch_cache, Cache),
    current_program(Program),
    (   trie_lookup(Cache, network_declarations(Program, Use), Known)
    ->  Declarations = Known
    ;   watch_declarations,
        program_declarations(All),
        exclude(is_apart(Use), All, Declarations),
        trie_insert(Cache, network_declarations(Program, Use), Declarations)
    ).

is_apart(Use, Rule) :-
    Rule = rule(_, _, _, _),
    rule_kind(Rule, Kind),
    ( Kind == definition -> true ; is_for_scenes(Use, Kind) ).

%!  couples_networks is semidet.
%
%   The rules for scenes may share a variable with the Markov network, which then can't be solved without a goal.

couples_networks :-
    program_declarations(Declarations),
    Rule = rule(Module, _, Formula, _),
    member(Rule, Declarations),
    rule_kind(Rule, Kind),
    formula_goal(Formula, Goal),
    (   Kind == scene
    ->  is_unknown(Module:Goal)
    ;   Kind \== definition,
        \+ is_unknown(Module:Goal),
        goal_traits(Module, Goal, Traits),
        memberchk(uncertain, Traits)
    ),
    !.
