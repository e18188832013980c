:- module(hunch_markov_formula,
          [ op(1180, xfx, ==>),
            op(1180, xfx, <=>),
            disjuncts/6                 % +Annotation, +Formula, -Sign, -Nodes, -Free, -Quantified
          ]).

/** <module> A rule's formula, with its negations moved to the leaves

A node is leaf(Negated, Goal), any(Nodes), all(Nodes), exists(Variable, Node) or forall(Variable, Node).
*/

:- autoload(library(apply), [exclude/3, foldl/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(occurs), [sub_var/2]).

%!  disjuncts(+Annotation, +Formula, -Sign:integer, -Nodes:list, -Free:list, -Quantified:list) is det.
%
%   Formula is the disjunction of Nodes, or its opposite if Sign is -1. Rewarding a conjunction is the same as
%   penalising its negation, whose groundings the evidence mostly satisfies.

disjuncts(Annotation, Formula, Sign, Nodes, Free, Quantified) :-
    node(Formula, false, Straight, Bound, []),
    (   Straight = all(_),
        Annotation \== hard
    ->  Sign = -1,
        node(Formula, true, Node, Quantified, [])
    ;   Sign-Node-Quantified = 1-Straight-Bound
    ),
    parts(any, Node, Nodes, []),
    term_variables(Nodes, Variables),
    exclude(is_among(Quantified), Variables, Free).

is_among(Variables, Variable) :-
    sub_var(Variable, Variables).

% Lists the quantified variables, which are renamed apart.
node(Formula, Negated, Node) -->
    { callable(Formula) -> true ; must_be(callable, Formula) },
    (   { Formula = (\+ Inner) ; Formula = not(Inner) }
    ->  { opposite(Negated, Opposite) },
        node(Inner, Opposite, Node)
    ;   { restated(Formula, Simpler) }
    ->  node(Simpler, Negated, Node)
    ;   { connective(Formula, Negated, Kind, A, B) }
    ->  node(A, Negated, Left),
        node(B, Negated, Right),
        { foldl(parts(Kind), [Left, Right], Parts, []), Node =.. [Kind, Parts] }
    ;   { Formula = exists(Named, Inner), ( var(Named) ; is_list(Named) ) }
    ->  { term_variables(Named, Old), copy_term(Old, Inner, New, Renamed) },
        node(Renamed, Negated, Body),
        quantified(New, Negated, Body, Node)
    ;   { Node = leaf(Negated, Formula) }
    ).

opposite(true, false).
opposite(false, true).

restated((A ==> B), (\+ A ; B)).
restated((A <=> B), (A, B ; \+ A, \+ B)).
restated(A \== B, \+ A == B).
restated(A \= B, \+ A = B).

connective((A, B), Negated, Kind, A, B) :-
    ( Negated == true -> Kind = any ; Kind = all ).
connective((A ; B), Negated, Kind, A, B) :-
    \+ subsumes_term((_ -> _), A),
    \+ subsumes_term((_ *-> _), A),
    ( Negated == true -> Kind = all ; Kind = any ).

parts(Kind, Node, Parts, Rest) :-
    (   Node =.. [Kind, Inner]
    ->  foldl(parts(Kind), Inner, Parts, Rest)
    ;   Parts = [Node|Rest]
    ).

quantified([], _, Node, Node) --> [].
quantified([Variable|Variables], Negated, Body, Node) -->
    [Variable],
    quantified(Variables, Negated, Body, Inner),
    { Negated == true -> Node = forall(Variable, Inner) ; Node = exists(Variable, Inner) }.
