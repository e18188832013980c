:- module(hunch_concepts_instances,
          [ rule_instance/4,            % +Definitions, +Module, +Statement, -Instance
            instance_clause/3           % +Instance, -Template, -Factors
          ]).

/** <module> From a rule to the disjoint ways of breaking it

An _instance_ is a rule whose only variables are inputs: `instance(Inputs, Scopes, Parts)`. Scopes has the inputs of
each of its atoms. It is the sum of Parts, which are `Share-Node`. A node is any(Nodes), all(Nodes) or
`literal(Negated, Goal, Kind)`, where Kind is an atom of atoms.pl, `guard` for a certain goal about inputs, or the
truth value of any other.
*/

:- use_module('../analysis', [classify/3, goal_traits/3, is_traced/1]).
:- use_module('../markov/formula').
:- use_module('../markov/messages', [located/2]).
:- use_module('../messages').
:- use_module(atoms).
:- use_module(messages, []).
:- autoload(library(apply), [foldl/4, foldl/5, include/3, maplist/2, maplist/3, partition/4]).
:- autoload(library(lists), [append/3, list_to_set/2, member/2, nth0/3]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(pairs), [pairs_keys_values/3]).
:- autoload(library(solution_sequences), [distinct/2]).

%!  rule_instance(+Definitions:list, +Module, +Statement, -Instance) is nondet.
%
%   Statement is `statement(Formulas, Where)`, and its formulas share one weight. Binds its other variables to each
%   combination of labels that its conditions allow.

rule_instance(Definitions, Module, statement(Formulas, Where), instance(Inputs, Scopes, Parts)) :-
    length(Formulas, Count),
    Share is 1 / Count,
    foldl(part(env(Definitions, Module, Where), Share), Formulas, Open, Literals, []),
    foldl(literal_scope, Literals, AllScopes, []),
    list_to_set(AllScopes, Scopes),
    term_variables(Scopes, Inputs),
    foldl(conditions, Open, Conditions, []),
    located(Where, maplist(bind(Inputs, Conditions), Literals)),
    maplist(settle(Inputs, Where), Literals),
    Parts = Open.

part(Env, Share, Formula, Share-any(Nodes)) -->
    { Env = env(Definitions, Module, Where),
      unfolded(Definitions, Module, Formula, Unfolded),
      disjuncts(hard, Unfolded, _, Plain, _, Quantified),
      ( Quantified == [] -> true ; raise_at(concept(quantifier(Formula)), Where) )
    },
    foldl(node(Env), Plain, Nodes).

% The kind of a literal is left open until its variables are bound. Each is listed with what is known so far.
node(env(_, Module, Where), leaf(Negated, Goal), Node) -->
    !,
    { Literal = literal(Negated, Module:Goal, _) },
    (   { neural_goal(Module:Goal, Atom), Types = [] ; unknown_goal(Module:Goal, Atom, Types) }
    ->  { arg(3, Atom, Inputs), maplist(var, Inputs) -> true ; raise_at(concept(nested(Goal)), Where) },
        [Literal-Atom],
        foldl(type_literal(Module, Negated), Types, Typed),
        { Typed == [] -> Node = Literal ; Negated == true -> Node = any([Literal|Typed]) ; Node = all([Literal|Typed]) }
    ;   { require_certain(Module, Goal, Where), Node = Literal },
        [Literal-certain]
    ).
node(Env, Node0, Node) -->
    { Node0 =.. [Connective, Parts0] },
    foldl(node(Env), Parts0, Parts),
    { Node =.. [Connective, Parts] }.

type_literal(Module, Negated, Type, Literal) -->
    { Literal = literal(Negated, Module:Type, _) },
    [Literal-certain].

require_certain(Module, Goal, Where) :-
    (   classify(Module, Goal, undefined)
    ->  functor(Goal, Name, Arity),
        raise_at(concept(undeclared(Name/Arity)), Where)
    ;   goal_traits(Module, Goal, Traits),
        memberchk(uncertain, Traits),
        is_traced(Traits)
    ->  raise_at(concept(uncertain(Goal)), Where)
    ;   true
    ).

literal_scope(_-Known) -->
    ( { Known = atom(_, _, Inputs, _) } -> [Inputs] ; [] ).

conditions(_-any(Nodes), Conditions, Rest) :-
    include(subsumes_term(literal(true, _, _)), Nodes, Own),
    append(Own, Rest, Conditions).

bind(Inputs, Conditions, Literal-Known) :-
    Literal = literal(_, Goal, _),
    (   Known = atom(_, _, _, label(Label, Table)),
        \+ ground(Label)
    ->  arg(_, Table, Label)
    ;   Known == certain,
        \+ about(Inputs, Goal),
        member(Condition, Conditions),
        Condition == Literal
    ->  distinct(Goal, Goal)
    ;   true
    ).

about(Inputs, Goal) :-
    member(Input, Inputs),
    sub_var(Input, Goal),
    !.

settle(_, _, literal(_, _, Kind)-atom(Family, Id, Inputs, Outcome)) :-
    (   Outcome \= label(_, _)
    ->  Kind = atom(Family, Id, Inputs, Outcome)
    ;   Outcome = label(Label, Table),
        arg(Number, Table, Label)
    ->  Column is Number - 1,
        Kind = atom(Family, Id, Inputs, one(Column))
    ;   Kind = false
    ).
settle(Inputs, Where, literal(_, Goal, Kind)-certain) :-
    (   term_variables(Inputs-Goal, Variables),
        Variables \== Inputs
    ->  Goal = _:Plain,
        raise_at(concept(unbound(Plain)), Where)
    ;   about(Inputs, Goal)
    ->  Kind = guard
    ;   located(Where, Goal)
    ->  Kind = true
    ;   Kind = false
    ).

%!  instance_clause(+Instance, -Template, -Factors:list) is nondet.
%
%   Each clause of Instance. Clauses with the same Template are grounded together. It is
%   `template(Inputs, Scopes, Guards, Slots)`, and Slots has `Family-InputNumbers` for each factor. A factor is a list
%   of `Column-Coefficient`, where the column `one` is the constant.

instance_clause(instance(Inputs, Scopes, Parts), template(Inputs, Scopes, Guards, Slots), Factors) :-
    member(Share-Node, Parts),
    case(Node, false, Facts, []),
    partition(subsumes_term(guard(_)), Facts, GuardFacts, Outcomes),
    maplist(arg(1), GuardFacts, Guards),
    maplist(numbered(Inputs), Outcomes, Numbered),
    factors(Numbered, Pairs),
    pairs_keys_values(Pairs, Slots, Plain),
    append(Before, [Last], Plain),
    findall(Column-Scaled, ( member(Column-Coefficient, Last), Scaled is Share * Coefficient ), Shared),
    append(Before, [Shared], Factors).

% Lists what holds in one of the disjoint cases in which the node has this truth value.
case(literal(Negated, Goal, Kind), Truth) -->
    { Negated == Truth -> Own = false ; Own = true },
    (   { Kind = atom(Family, _, Inputs, Outcome) }
    ->  [outcome(Family, Inputs, Outcome, Own)]
    ;   { Kind == guard }
    ->  ( { Own == true } -> [guard(Goal)] ; [guard(\+ Goal)] )
    ;   { Kind == Own }
    ).
case(any(Nodes), Truth) --> cases(Nodes, true, Truth).
case(all(Nodes), Truth) --> cases(Nodes, false, Truth).

% The first node that has the Decisive truth value gives it to the whole.
cases([], Decisive, Truth) --> { Truth \== Decisive }.
cases([Node|Nodes], Decisive, Truth) -->
    (   { Truth == Decisive },
        case(Node, Decisive)
    ;   { Decisive == true -> Other = false ; Other = true },
        case(Node, Other),
        cases(Nodes, Decisive, Truth)
    ).

numbered(All, outcome(Family, Inputs, Outcome, Truth), variable(Family-Numbers, Own)-(Truth-Column)) :-
    maplist(input_number(All), Inputs, Numbers),
    ( Outcome = fact(Column) -> Own = Column ; Outcome = one(Column), Own = exclusive ).

input_number(All, Input, Number) :-
    once(( nth0(Number, All, Each), Each == Input )).

% Fails if the case contradicts itself.
factors([], []).
factors([Variable-First|Outcomes], [Slot-Factor|Factors]) :-
    partition(subsumes_term(Variable-_), Outcomes, Same, Others),
    pairs_keys_values(Same, _, More),
    sort([First|More], Facts),
    Variable = variable(Slot, _),
    findall(Column-1, member(true-Column, Facts), Required),
    (   Required == []
    ->  findall(Column-(-1), member(false-Column, Facts), Excluded),
        Factor = [one-1|Excluded]
    ;   Required = [Column-_],
        \+ memberchk(false-Column, Facts),
        Factor = Required
    ),
    factors(Others, Factors).
