:- module(hunch_concepts_exact,
          [ with_scene_rules/4          % +Goal, +Given, +Without, -Ruled
          ]).

/** <module> The rules of a goal's scene as evidence, which makes prob/2 and its kin exact
*/

:- use_module('../markov/constraint', [weighted_goal/3]).
:- use_module('../question', [plain_question/5]).
:- use_module(compile).
:- use_module(scene).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(prolog_code), [comma_list/2, semicolon_list/2]).

%!  with_scene_rules(+Goal, +Given, +Without:list, -Ruled) is det.
%
%   Ruled is Given with the ground rules, except those at the places in Without.

with_scene_rules(Module:Goal, Given, Without, Module:(Given, Rules)) :-
    scene_rules(Compiled),
    plain_question(ask, Module:Goal, Given, Question, Rows),
    goal_scene(Compiled, Module:(Goal, Given), Question, Rows, _, Tuples),
    compiled{rules: Table, weights: Weights} :< Compiled,
    findall(Weight-Clause,
            ( arg(_, Table, rule(instance(_, Scopes, Parts), Number, _, Where)),
              \+ memberchk(Where, Without),
              within(Tuples, Scopes),
              member(Share-Node, Parts),
              part_weight(Number, Weights, Share, Weight),
              node_goal(Node, Clause)
            ),
            Clauses),
    weighted_goal(scene, Clauses, Rules).

part_weight(Number, Weights, Share, Weight) :-
    (   Number \== tie,
        Index is Number + 1,
        arg(Index, Weights, weight(_, _, Value, _, _)),
        Value \== hard
    ->  Weight is Share * Value
    ;   Weight = hard
    ).

% A guard is decided here, so that goals about other rows can share the circuit.
node_goal(literal(Negated, Own, Kind), Goal) :-
    (   Kind = atom(_, _, _, _)
    ->  Plain = Own
    ;   Kind == guard
    ->  ( \+ Own -> Plain = false ; Plain = true )
    ;   Plain = Kind
    ),
    ( Negated == true -> Goal = (\+ Plain) ; Goal = Plain ).
node_goal(any(Nodes), Goal) :-
    maplist(node_goal, Nodes, Goals),
    semicolon_list(Goal, Goals).
node_goal(all(Nodes), Goal) :-
    maplist(node_goal, Nodes, Goals),
    comma_list(Goal, Goals).
