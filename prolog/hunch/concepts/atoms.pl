:- module(hunch_concepts_atoms,
          [ is_concept/1,               % +Goal
            is_derived/1,               % +Goal
            neural_goal/2,              % +Goal, -Atom
            unknown_goal/3,             % +Goal, -Atom, -Types
            choice_column/3,            % +Id, -Family, -Column
            formula_goal/2,             % +Formula, -Goal
            unfolded/4,                 % +Rules, +Module, +Formula, -Unfolded
            class_bodies/3,             % +Rules, +Head, -Bodies
            rule_kind/2                 % +Rule, -Kind
          ]).

/** <module> What the goals of a rule are, and so what kind of rule it is

Goals are `Module:Goal`. A _family_ has one row of variables for each tuple of inputs. It is known by the head of its
network, or by coin(Id, Arity) if it has none. An atom is `atom(Family, Id, Inputs, Outcome)`, and Outcome is one of:

  | fact(Column)        | a variable that is true or false |
  | one(Column)         | an outcome of the row's only variable |
  | label(Label, Table) | the same, by a label that may still be unbound |
*/

:- use_module('../analysis', [goal_traits/3, is_traced/1, watch/1]).
:- use_module('../concepts', []).
:- use_module('../markov/formula').
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(prolog_code), [comma_list/2, semicolon_list/2]).

%!  is_concept(+Goal) is semidet.
%!  is_derived(+Goal) is semidet.

is_concept(Goal) :- declared_as(concept, Goal).
is_derived(Goal) :- declared_as(derived, Goal).

declared_as(Kind, Module:Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    Declaration =.. [Kind, Name, Arity, Home],
    hunch_concepts:declared(Declaration),
    ( Home == Module -> true ; predicate_property(Module:Goal, implementation_module(Home)) ),
    !.

%!  neural_goal(+Goal, -Atom) is semidet.
%
%   Goal is a concept, or of a neural predicate that has one clause without a body.

neural_goal(Goal, atom(Family, Id, Inputs, Outcome)) :-
    only_body(Goal, hunch_choice:Choice),
    (   Choice = label(Id, Inputs, Label)
    ->  once(hunch_choice:declared(Id, _, labels(Family, Table, _, _), _)),
        Outcome = label(Label, Table)
    ;   Choice = outcome(Id, Inputs, Index),
        choice_column(Id, Family, Column),
        (   Family = head(_, _, label, _)
        ->  Number is Index - 1,
            Outcome = one(Number)
        ;   Family = head(_, _, _, _),
            Outcome = fact(Column)
        )
    ).

only_body(Qualified, Body) :-
    strip_module(Qualified, Module, Goal),
    callable(Goal),
    functor(Goal, Name, Arity),
    current_predicate(Module:Name/Arity),
    '$get_predicate_attribute'(Module:Goal, number_of_clauses, 1),
    \+ '$get_predicate_attribute'(Module:Goal, system, 1),
    clause(Module:Goal, Found),
    Found = Body.

%!  unknown_goal(+Goal, -Atom, -Types:list) is semidet.

unknown_goal(Module:Goal, atom(Family, Id, Inputs, fact(0)), Types) :-
    hunch_markov:is_unknown(Module:Goal),
    clause(Module:Goal, Body),
    comma_list(Body, Goals),
    append(Types, [hunch_choice:outcome(Id, Inputs, _)], Goals),
    hunch_markov:declared(unknown(_, _, Id, _)),
    choice_column(Id, Family, _),
    !.

%!  choice_column(+Id, -Family, -Column:integer) is semidet.

choice_column(Id, Family, Column) :-
    once(hunch_choice:declared(Id, Variables, Spec, _)),
    (   Spec = neural_fact(head(Network, 2, concept(Column, Count), Origin), _)
    ->  Family = head(Network, 2, concept(0, Count), Origin)
    ;   Column = 0,
        (   Spec = alternatives(_, _, _)
        ->  length(Variables, Arity),
            Family = coin(Id, Arity)
        ;   arg(1, Spec, Family)
        )
    ).

%!  formula_goal(+Formula, -Goal) is nondet.

formula_goal(Formula, Goal) :-
    callable(Formula),
    (   connective(Formula, Parts, _, _)
    ->  member(Part, Parts),
        formula_goal(Part, Goal)
    ;   Goal = Formula
    ).

connective((A, B), [A, B], (C, D), [C, D]).
connective((A ; B), [A, B], (C ; D), [C, D]) :- \+ subsumes_term((_ -> _), A), \+ subsumes_term((_ *-> _), A).
connective((A ==> B), [A, B], (C ==> D), [C, D]).
connective((A <=> B), [A, B], (C <=> D), [C, D]).
connective(\+ A, [A], \+ C, [C]).
connective(not(A), [A], not(C), [C]).
connective(exists(X, A), [A], exists(X, C), [C]).

%!  unfolded(+Rules:list, +Module, +Formula, -Unfolded) is det.
%
%   Each defined class is replaced by its conditions, unless they have variables of their own or it is recursive.

unfolded(Rules, Module, Formula, Unfolded) :-
    unfolded(Rules, Module, [], Formula, Unfolded).

unfolded(Rules, Module, Callers, Formula, Unfolded) :-
    (   callable(Formula),
        connective(Formula, Parts, Unfolded, Inner)
    ->  maplist(unfolded(Rules, Module, Callers), Parts, Inner)
    ;   is_derived(Module:Formula),
        functor(Formula, Name, Arity),
        \+ memberchk(Name/Arity, Callers),
        class_bodies(Rules, Formula, Bodies)
    ->  semicolon_list(Any, Bodies),
        unfolded(Rules, Module, [Name/Arity|Callers], Any, Unfolded)
    ;   Unfolded = Formula
    ).

%!  class_bodies(+Rules:list, +Head, -Bodies:list) is semidet.
%
%   The conditions of each rule that defines Head, over the arguments of Head alone.

class_bodies(Rules, Head, Bodies) :-
    functor(Head, Name, Arity),
    functor(General, Name, Arity),
    findall(General-Body, member(rule(_, _, (Body ==> General), _), Rules), Pairs),
    maplist(body_for(Head), Pairs, Bodies).

body_for(Head, Own-Body, Body) :-
    Own =.. [_|Arguments],
    term_variables(Own-Body, Variables),
    Variables == Arguments,
    Own = Head.

%!  rule_kind(+Rule, -Kind) is det.
%
%   | definition | it defines a class |
%   | scene      | its variables range over the inputs that a goal is about |
%   | either     | types or conditions bind its variables, but variational EM can ground it for a scene |
%   | global     | any other rule of Markov logic |

rule_kind(rule(Module, _, Formula, _), Kind) :-
    (   Formula = (_ ==> Head),
        is_derived(Module:Head)
    ->  Kind = definition
    ;   copy_term(Formula, Copy),
        disjuncts(hard, Copy, _, Nodes, _, Quantified),
        leaves(Nodes, Module, Leaves, []),
        input_variables(Leaves, Inputs),
        (   Inputs == []
        ->  Kind = global
        ;   member(Input, Inputs),
            \+ is_bound(Input, Nodes, Leaves)
        ->  Kind = scene
        ;   ( Quantified \== [] ; member(Leaf, Leaves), \+ suits_tensors(Leaf, Inputs) )
        ->  Kind = global
        ;   \+ memberchk(unknown(_), Leaves),
            member(neural(Goal, _), Leaves),
            is_concept(Module:Goal)
        ->  Kind = scene
        ;   Kind = either
        )
    ).

leaves([], _) --> [].
leaves([Node|Nodes], Module) -->
    (   { Node = leaf(_, Goal) }
    ->  { callable(Goal) -> watch(Module:Goal) ; true },
        (   { neural_goal(Module:Goal, atom(_, _, Inputs, _)) }
        ->  [neural(Goal, Inputs)]
        ;   { is_derived(Module:Goal) }
        ->  { Goal =.. [_|Inputs] },
            [neural(Goal, Inputs)]
        ;   { hunch_markov:is_unknown(Module:Goal) }
        ->  [unknown(Goal)]
        ;   [other(Module, Goal)]
        )
    ;   { Node =.. [_, Parts] -> true ; arg(2, Node, Part), Parts = [Part] },
        leaves(Parts, Module)
    ),
    leaves(Nodes, Module).

input_variables(Leaves, Variables) :-
    maplist(leaf_inputs, Leaves, Inputs),
    term_variables(Inputs, Variables).

leaf_inputs(Leaf, Inputs) :-
    ( Leaf = neural(_, Inputs) -> true ; Inputs = [] ).

is_bound(Variable, Nodes, Leaves) :-
    (   member(unknown(Goal), Leaves)
    ;   member(other(_, Goal), Leaves),
        \+ ( Goal = (A = B), var(A), var(B) ),
        member(leaf(true, Condition), Nodes),
        Condition == Goal
    ),
    sub_var(Variable, Goal),
    !.

suits_tensors(neural(_, Inputs), _) :-
    maplist(var, Inputs).
suits_tensors(unknown(Goal), Inputs) :-
    compound(Goal),
    forall(arg(_, Goal, Argument), ( var(Argument), sub_var(Argument, Inputs) )).
suits_tensors(other(Module, Goal), _) :-
    goal_traits(Module, Goal, Traits),
    \+ is_traced(Traits).
