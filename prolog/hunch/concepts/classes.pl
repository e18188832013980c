:- module(hunch_concepts_classes,
          [ ranked_class/3,             % +Input, ?Class, -Score
            ranked_definitions/2        % +Input, -Ranked
          ]).

/** <module> Ranking the classes that rules define

The conditions of a rule that are concepts, or their negations, are scored. Any other must hold in a plain call.
*/

:- use_module('../core', [current_program/1]).
:- use_module('../analysis', [classify/3]).
:- use_module('../choice', [outcome_probabilities/3]).
:- use_module('../fixed', [fixed_choices/1]).
:- use_module('../markov/formula').
:- use_module('../messages').
:- use_module('../question', [refresh/0]).
:- use_module(atoms).
:- use_module(compile).
:- autoload('../neural', [classes_new/4, classes_scores/5]).
:- autoload(library(apply), [foldl/5, maplist/2, maplist/3, partition/4]).
:- autoload(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [member/2, nth0/3]).
:- autoload(library(prolog_code), [comma_list/2]).

%!  ranked_class(+Input, ?Class:atom, -Score:float) is nondet.

ranked_class(Input, Class, Score) :-
    ranked_definitions(Input, Ranked),
    findall(Name-Each, member(Each-definition(Name, _), Ranked), Pairs),
    sort(1, @<, Pairs, Best),
    sort(2, @>=, Best, Classes),
    member(Class-Score, Classes).

%!  ranked_definitions(+Input, -Ranked:list(pair)) is det.
%
%   Ranked has `Score-definition(Class, Number)`, best first. Number counts among the program's definitions, from 0.

ranked_definitions(Input, Ranked) :-
    must_be(ground, Input),
    refresh,
    cached_rules(Compiled),
    remembered(Compiled, classes, classes(Compiled), classes(Handle, Concepts, Tests)),
    findall(Index-P, fixed_probability(Concepts, Input, Index, P), Fixed),
    current_program(Program),
    classes_scores(Program, Handle, Input, Fixed, Scores),
    foldl(scored(Input), Tests, Scores, Scored, []),
    sort(1, @>=, Scored, Ranked).

scored(Input, test(Definition, Own, Goals), Score) -->
    ( { \+ \+ ( Own = Input, maplist(call, Goals) ) } -> [Score-Definition] ; [] ).

fixed_probability(Concepts, Input, Index, Probability) :-
    \+ fixed_choices(none),
    nth0(Index, Concepts, Id-Outcome),
    outcome_probabilities(Id, [Input], Probabilities),
    nth0(Outcome, Probabilities, Probability).

classes(Compiled, classes(Handle, Concepts, Tests)) :-
    get_dict(definitions, Compiled, Definitions),
    findall(class(Literals-Where, test(definition(Name, Number), Input, Goals)),
            ( nth0(Number, Definitions, rule(Module, _, (Body ==> Head), Where)),
              Head =.. [Name, Input],
              unfolded(Definitions, Module, Body, Unfolded),
              comma_list(Unfolded, Conditions),
              maplist(condition(Module, Input, Where), Conditions, Parts),
              partition(subsumes_term(literal(_, _, _)), Parts, Literals, Goals)
            ),
            Classes),
    ( Classes == [] -> throw(error(concept(no_classes), _)) ; true ),
    maplist(arg(1), Classes, Uses),
    maplist(arg(2), Classes, Tests),
    require_taught(Uses),
    findall(Concept, ( member(Literals-_, Uses), member(Literal, Literals), literal_concept(Literal, Concept) ), All),
    sort(All, Concepts),
    findall(Concept-Index, nth0(Index, Concepts, Concept), Pairs),
    list_to_assoc(Pairs, Indices),
    maplist(numbered_body(Indices), Uses, Bodies),
    findall(Network-Outcome,
            ( member(Id-Outcome, Concepts), once(hunch_choice:declared(Id, _, Spec, _)), arg(1, Spec, Network) ),
            Heads),
    current_program(Program),
    classes_new(Program, Heads, Bodies, Handle).

condition(Module, Input, Where, Condition, Part) :-
    ( ( Condition = (\+ Goal) ; Condition = not(Goal) ) -> Negated = true ; Goal-Negated = Condition-false ),
    (   neural_goal(Module:Goal, Atom),
        Atom = atom(_, _, Inputs, _),
        Inputs == [Input],
        literal_concept(literal(_, _, Atom), _)
    ->  Part = literal(Negated, Module:Goal, Atom)
    ;   formula_goal(Condition, Each),
        classify(Module, Each, undefined)
    ->  functor(Each, Name, Arity),
        raise_at(concept(undeclared(Name/Arity)), Where)
    ;   Part = Module:Condition
    ).

literal_concept(literal(_, _, atom(_, Id, _, Outcome)), Id-Number) :-
    (   Outcome = label(Label, Table)
    ->  ground(Label),
        once(arg(Index, Table, Label)),
        Number is Index - 1
    ;   Outcome = one(Number)
    ->  true
    ;   Number = 0
    ).

numbered_body(Indices, Literals-_, Body) :-
    findall(Index-Negated,
            ( member(Literal, Literals), literal_concept(Literal, Concept), get_assoc(Concept, Indices, Index),
              arg(1, Literal, Negated)
            ),
            Body).
