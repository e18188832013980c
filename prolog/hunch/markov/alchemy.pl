:- module(hunch_markov_alchemy,
          [ read_mln/2,                 % +Files, -Mln
            clause_rule/3,              % +Open, +Literals, -Formula
            clause_variables/2,         % +Literals, -Variables
            predicate_functor/3,        % +Name, +Arity, -Functor
            type_functor/2              % +Type, -Functor
          ]).

/** <module> What Alchemy's formulas mean, as weighted rules

An MLN is `mln(Predicates, Types, Clauses)`:

  - predicate(Name, Arguments, Kind, Where), where Kind is `plain`, `closed` for Tuffy's star, or `function`
  - type(Name, Constants, Origin), where Origin is the file that declares it, or `formula`
  - clause(Weight, Literals, Plus, Where), where Plus has the variables that give each constant its own weight

Formulas are those of alchemy_syntax.pl, with `v(Variable, Type)` for each variable. As in Alchemy, a formula becomes
clauses that share its weight. An existential formula stays whole, as one literal.
*/

:- use_module(alchemy_syntax).
:- use_module(declarations, [argument_type/3]).
:- use_module(formula, [op(_, _, _)]).
:- use_module(messages, [raise/2]).
:- autoload(library(apply), [exclude/3, foldl/4, foldl/5, foldl/6, include/3, maplist/3, maplist/4, partition/4]).
:- autoload(library(lists), [append/2, append/3, list_to_set/2, member/2, reverse/2]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(prolog_code), [comma_list/2, semicolon_list/2]).
:- autoload(library(solution_sequences), [call_nth/2]).

refuse(Format, Arguments, Where) :-
    format(atom(Message), Format, Arguments),
    raise(hunch_error(Message), Where).

%!  read_mln(+Files:list, -Mln) is det.

read_mln(Files, mln(Predicates, Types, Clauses)) :-
    maplist(mln_statements, Files, Lists),
    append(Lists, Statements),
    foldl(declaration, Statements, []-Formulas, Reversed-[]),
    reverse(Reversed, Predicates),
    findall(type(Name, Constants, File), member((File:_)-type(Name, Constants), Statements), Declared),
    foldl(formula_clauses(Predicates, Declared), Formulas, Clauses-Used, []-[]),
    list_to_set(Used, Mentioned),
    append(Declared, Mentioned, Types).

declaration(Where-What, Known-Formulas, Predicates-Rest) :-
    (   What = function(Name, Types, Type)
    ->  append(Types, [Type], Arguments),
        Predicates-Formulas = [predicate(Name, Arguments, function, Where)|Known]-Rest
    ;   What = signature(Star, Name, Arguments)
    ->  (   \+ memberchk(predicate(Name, _, _, _), Known)
        ->  ( Star == true -> Kind = closed ; Kind = plain ),
            Predicates-Formulas = [predicate(Name, Arguments, Kind, Where)|Known]-Rest
        ;   memberchk(predicate(Name, Arguments, _, _), Known)
        ->  Predicates-Formulas = Known-Rest
        ;   memberchk(one(_), Arguments)
        ->  refuse('~w is declared twice, in different ways', [Name], Where)
        ;   maplist(name_term, Arguments, Terms),
            ( Star == true -> Formula = star(atom(Name, Terms)) ; Formula = atom(Name, Terms) ),
            Predicates-Formulas = Known-[Where-formula(none, Formula)|Rest]
        )
    ;   Predicates = Known,
        ( What = formula(_, _) -> Formulas = [Where-What|Rest] ; Formulas = Rest )
    ).

formula_clauses(Predicates, Declared, Where-formula(Weight, Written), Clauses-Used, MoreClauses-MoreUsed) :-
    (   Weight =.. [_, Number],
        ( Number > 1.0e308 ; Number < -1.0e308 )
    ->  refuse('This weight is too large for a float. A hard formula ends with a full stop instead.', [], Where)
    ;   call_nth(unstarred(Written, _), 10_001)
    ->  refuse('The stars of this formula stand for more than 10,000 formulas', [], Where)
    ;   true
    ),
    findall(Own-Constants,
            ( unstarred(Written, Formula),
              typed(Formula, env(Predicates, Free, Where), [], Typed, Notes, []),
              close_types(Free, Declared, Where),
              findall(type(Type, [Constant], formula), member(constant(Constant, Type), Notes), Constants),
              forall(member(Constant, Constants), check_constant(Declared, Where, Constant)),
              shared_clauses(Weight, Typed, Notes, Where, Own)
            ),
            Found),
    findall(Clause, ( member(Own-_, Found), member(Clause, Own) ), Clauses, MoreClauses),
    findall(Constant, ( member(_-Constants, Found), member(Constant, Constants) ), Used, MoreUsed).

unstarred(Formula0, Formula) :-
    (   Formula0 = star(Inner)
    ->  unstarred(Inner, Plain),
        ( Formula = Plain ; Formula = not(Plain) )
    ;   Formula0 =.. [Name, A0, B0],
        memberchk(Name, [and, or, implies, iff, exists, forall])
    ->  unstarred(A0, A),
        unstarred(B0, B),
        Formula =.. [Name, A, B]
    ;   Formula0 = not(Inner0)
    ->  unstarred(Inner0, Inner),
        Formula = not(Inner)
    ;   Formula = Formula0
    ).

% A variable that is only compared is an integer.
close_types(Free, Declared, Where) :-
    (   Free = []
    ->  true
    ;   Free = [Name-v(_, Type)|Rest],
        (   nonvar(Type)
        ->  true
        ;   memberchk(type(int, _, _), Declared)
        ->  Type = int
        ;   refuse('No predicate gives the variable ~w a type', [Name], Where)
        ),
        close_types(Rest, Declared, Where)
    ).

check_constant(Declared, Where, type(Type, [Constant], _)) :-
    findall(Own, ( member(type(Own, Constants, _), Declared), memberchk(Constant, Constants) ), Owners),
    (   atom(Constant),
        Owners = [Other|_],
        \+ memberchk(Type, Owners)
    ->  refuse('~w is of type ~w, not ~w', [Constant, Other, Type], Where)
    ;   true
    ).

% Lists constant(Constant, Type) and plus(Variable). Free is an open list of the free variables by name.
typed(atom(Name, Terms0), Env, Scope, atom(Name, Terms)) -->
    !,
    { signature(Env, Name, Terms0, [plain, closed], Types) },
    foldl(typed_term(Env, Scope), Terms0, Types, Terms).
typed(compare(Operator, A0, B0), Env, Scope, compare(Operator, A, B)) -->
    !,
    typed_term(Env, Scope, A0, TypeA, A),
    typed_term(Env, Scope, B0, TypeB, B),
    { ignore(( Operator == (=), TypeA = TypeB )) }.
typed(Formula0, Env, Scope, Formula) -->
    (   { Formula0 =.. [Quantifier, Names, Inner0], is_list(Names) }
    ->  { maplist(new_variable, Names, Variables, Pairs), append(Pairs, Scope, Deeper) },
        typed(Inner0, Env, Deeper, Inner),
        { arg(3, Env, Where), close_types(Pairs, [], Where), Formula =.. [Quantifier, Variables, Inner] }
    ;   { Formula0 =.. [Name|Parts0] },
        foldl(typed_part(Env, Scope), Parts0, Parts),
        { Formula =.. [Name|Parts] }
    ).

typed_part(Env, Scope, Part0, Part) --> typed(Part0, Env, Scope, Part).

new_variable(Name, Variable, Name-Variable) :-
    Variable = v(_, _).

signature(env(Predicates, _, Where), Name, Terms, Kinds, Types) :-
    (   memberchk(predicate(Name, Arguments, Kind, _), Predicates),
        memberchk(Kind, Kinds)
    ->  maplist(argument_type, Arguments, Types, _),
        length(Types, Arity),
        (   length(Terms, Arity)
        ->  true
        ;   ( Kind == function -> Count is Arity - 1 ; Count = Arity ),
            refuse('~w is declared with ~d argument(s)', [Name, Count], Where)
        )
    ;   refuse('~w is not declared', [Name], Where)
    ).

typed_term(env(_, Free, Where), Scope, var(Name), Type, Variable) -->
    !,
    {   ( memberchk(Name-Variable, Scope) -> true ; memberchk(Name-Variable, Free) ),
        Variable = v(_, Own),
        ( Own = Type -> true ; refuse('The variable ~w is of type ~w and also of type ~w', [Name, Own, Type], Where) )
    }.
typed_term(Env, Scope, plus(Name), Type, Variable) -->
    !,
    typed_term(Env, Scope, var(Name), Type, Variable),
    [plus(Variable)].
typed_term(_, _, const(Constant), Type, const(Constant)) -->
    !,
    ( { var(Type) } -> [] ; [constant(Constant, Type)] ).
typed_term(Env, Scope, apply(Name, Terms0), Type, apply(Name, Terms)) -->
    !,
    { signature(Env, Name, [value|Terms0], [function], All),
      once(append(Types, [Own], All)),
      ( Own = Type -> true ; arg(3, Env, Where), refuse('~w gives a ~w, not a ~w', [Name, Own, Type], Where) )
    },
    foldl(typed_term(Env, Scope), Terms0, Types, Terms).
typed_term(Env, Scope, arithmetic(Operator, A0, B0), _, arithmetic(Operator, A, B)) -->
    typed_term(Env, Scope, A0, _, A),
    typed_term(Env, Scope, B0, _, B).

shared_clauses(Weight, Formula, Notes, Where, Clauses) :-
    cnf(Formula, true, Where, All),
    maplist(list_to_set, All, Sets),
    exclude(is_tautology, Sets, Kept),
    list_to_set(Kept, Distinct),
    length(Distinct, Count),
    findall(clause(Share, Literals, Plus, Where),
            ( member(Literals, Distinct),
              ( Weight =.. [Kind, Whole] -> Part is Whole / Count, Share =.. [Kind, Part] ; Share = Weight ),
              clause_variables(Literals, Variables),
              include(is_plus(Notes), Variables, Plus)
            ),
            Clauses).

is_plus(Notes, Variable) :-
    member(plus(Same), Notes),
    Same == Variable,
    !.

is_tautology(Literals) :-
    member(not(Atom), Literals),
    member(Same, Literals),
    Same == Atom,
    !.

cnf(not(Formula), Truth, Where, Clauses) :-
    !,
    ( Truth == true -> cnf(Formula, false, Where, Clauses) ; cnf(Formula, true, Where, Clauses) ).
cnf(implies(A, B), Truth, Where, Clauses) :-
    !,
    cnf(or(not(A), B), Truth, Where, Clauses).
cnf(iff(A, B), Truth, Where, Clauses) :-
    !,
    ( Truth == true -> Same = B ; Same = not(B) ),
    cnf(and(implies(A, Same), implies(Same, A)), true, Where, Clauses).
cnf(Formula, Truth, Where, Clauses) :-
    (   Formula =.. [Connective, A, B],
        memberchk(Connective-Truth-Join, [and-true-both, or-false-both, and-false-either, or-true-either])
    ->  cnf(A, Truth, Where, Left),
        cnf(B, Truth, Where, Right),
        length(Left, M),
        length(Right, N),
        (   Join == both
        ->  append(Left, Right, Clauses)
        ;   M * N =< 10_000
        ->  foldl(joined(Right), Left, Clauses, [])
        ;   refuse('This formula has more than 10,000 clauses', [], Where)
        )
    ;   ( Formula-Truth = forall(Variables, Inner)-true ; Formula-Truth = exists(Variables, Inner)-false )
    ->  copy_term(Variables, Inner, _, Renamed),
        cnf(Renamed, Truth, Where, Clauses)
    ;   Formula = forall(Variables, Inner)
    ->  Clauses = [[exists(Variables, not(Inner))]]
    ;   ( Truth == true -> Clauses = [[Formula]] ; Clauses = [[not(Formula)]] )
    ).

joined(Rights, Left, Clauses, Rest) :-
    maplist(append(Left), Rights, Own),
    append(Own, Rest, Clauses).

%!  clause_variables(+Literals:list, -Variables:list) is det.
%
%   The free ones, as `v(Variable, Type)`.

clause_variables(Literals, Variables) :-
    foldl(free_variables([]), Literals, All, []),
    list_to_set(All, Variables).

free_variables(Bound, v(Variable, Type)) --> !, ( { sub_var(Variable, Bound) } -> [] ; [v(Variable, Type)] ).
free_variables(_, const(_)) --> !.
free_variables(Bound, Term) -->
    (   { Term = atom(_, Parts) ; Term = apply(_, Parts) }
    ->  foldl(free_variables(Bound), Parts)
    ;   { Term = exists(Own, Inner) ; Term = forall(Own, Inner) }
    ->  free_variables(Own-Bound, Inner)
    ;   { Term =.. [_|Parts] },
        foldl(free_variables(Bound), Parts)
    ).

%!  clause_rule(+Open:list(atom), +Literals:list, -Formula) is det.
%
%   Formula is the clause in Prolog's syntax. A variable gets its type as a condition, unless an open predicate types
%   it or a closed one binds it.

clause_rule(Open, Literals, Formula) :-
    partition(subsumes_term(not(_)), Literals, Negative, Positive),
    clause_variables(Literals, Variables),
    include(is_plain_atom(Open), Literals, Binders),
    exclude(occurs_in(Binders), Variables, Untyped),
    maplist(type_goal, Untyped, Types),
    maplist(arg(1), Negative, Conditions),
    maplist(goal, Conditions, Goals),
    append(Types, Goals, Body),
    maplist(goal, Positive, Head),
    (   Head == []
    ->  comma_list(Conjunction, Body),
        Formula = (\+ Conjunction)
    ;   semicolon_list(Disjunction, Head),
        ( Body == [] -> Formula = Disjunction ; comma_list(Conjunction, Body), Formula = (Conjunction ==> Disjunction) )
    ).

is_plain_atom(Open, Literal) :-
    ( Literal = not(atom(_, Terms)) -> true ; Literal = atom(Name, Terms), memberchk(Name, Open) ),
    forall(member(Term, Terms), ( Term = v(_, _) ; Term = const(_) )).

occurs_in(Term, v(Variable, _)) :-
    sub_var(Variable, Term).

type_goal(v(Variable, Type), Goal) :-
    type_functor(Type, Functor),
    Goal =.. [Functor, Variable].

goal(atom(Name, Terms), Goal) :-
    foldl(value, Terms, Values, Steps, []),
    prolog_atom(Name, Values, Atom),
    after(Steps, Atom, Goal).
goal(compare(Operator, A, B), Goal) :-
    phrase(( expression(A, X), expression(B, Y) ), Steps),
    (   Operator == (=)
    ->  ( ( A = arithmetic(_, _, _) ; B = arithmetic(_, _, _) ) -> Test = (X =:= Y) ; Test = (X = Y) )
    ;   ( Operator == (<=) -> Test = (X =< Y) ; Test =.. [Operator, X, Y] )
    ),
    after(Steps, Test, Goal).
goal(not(A), \+ X) :- goal(A, X).
goal(and(A, B), (X, Y)) :- goal(A, X), goal(B, Y).
goal(or(A, B), (X ; Y)) :- goal(A, X), goal(B, Y).
goal(implies(A, B), (X ==> Y)) :- goal(A, X), goal(B, Y).
goal(iff(A, B), (X <=> Y)) :- goal(A, X), goal(B, Y).
goal(forall(Variables, A), \+ X) :- goal(exists(Variables, not(A)), X).
goal(exists(Variables, A), exists(Own, Body)) :-
    maplist(arg(1), Variables, Own),
    maplist(type_goal, Variables, Types),
    goal(A, X),
    append(Types, [X], Goals),
    comma_list(Body, Goals).

% Each step is `Variable-Goal`, and computes the value of a function.
after([], Goal, Goal) :- !.
after(Steps, Last, exists(Variables, Body)) :-
    maplist(arg(1), Steps, Variables),
    maplist(arg(2), Steps, Goals),
    append(Goals, [Last], All),
    comma_list(Body, All).

value(v(Variable, _), Variable) --> [].
value(const(Constant), Constant) --> [].
value(apply(Name, Terms), Value) -->
    foldl(value, Terms, Values),
    { append(Values, [Value], Arguments), prolog_atom(Name, Arguments, Goal) },
    [Value-Goal].
value(arithmetic(Operator, A, B), Value) -->
    expression(arithmetic(Operator, A, B), Expression),
    [Value-(Value is Expression)].

expression(Term, Expression) -->
    (   { Term = arithmetic(Written, A, B) }
    ->  expression(A, X),
        expression(B, Y),
        { ( memberchk(Written-Operator, [(/)-(//), '%'-mod]) -> true ; Operator = Written ),
          Expression =.. [Operator, X, Y] }
    ;   value(Term, Expression)
    ).

prolog_atom(Name, Arguments, Atom) :-
    length(Arguments, Arity),
    predicate_functor(Name, Arity, Functor),
    Atom =.. [Functor|Arguments].

%!  predicate_functor(+Name:atom, +Arity:integer, -Functor:atom) is det.
%!  type_functor(+Type:atom, -Functor:atom) is det.
%
%   The names in Prolog. One that means something there gets an underscore.

predicate_functor(Name, Arity, Functor) :-
    (   ( current_predicate(system:Name/Arity) ; memberchk(Name, [evidence, query, exists])
        ; atom_concat(_, '_type', Name) )
    ->  atom_concat(Name, '_', Functor)
    ;   Functor = Name
    ).

type_functor(Type, Functor) :-
    atom_concat(Type, '_type', Functor).
