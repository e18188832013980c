:- module(generator, [random_program/2]).

% A random program is program(Choices, Clauses, Query, Evidence). A choice is choice(Alternatives, Body), with
% `Probability-Head` for each alternative. All values are 0, 1 or 2, and a goal made by binds/4 leaves its variable
% with one, whether or not it had one before.

random_program(Seed, program(Choices, Clauses, Query, Evidence)) :-
    set_random(seed(Seed)),
    random_choices(Choices),
    random_between(1, 4, Levels),
    findall(Clause, ( between(1, Levels, Level), level_clause(Level, Clause) ), Rules),
    random_member(Recursion, [ (path(X, Y) :- e(X, Z), path(Z, Y)),
                               (path(X, Y) :- path(X, Z), e(Z, Y)),
                               (path(X, Y) :- path(X, Z), path(Z, Y)),
                               (path(X, Y) :- path(Y, X))
                             ]),
    random_permutation([(path(A, B) :- e(A, B)), Recursion], Paths),
    append([Rules, Paths, [ (pair(S, [P, Q|Rest], Rest) :- c(P), p1(Q), S is (P + Q) mod 3),
                            (single(0, R) => c(R)),
                            (single(N, R), a => R is 2 - N),
                            (single(N, R) => R = N)
                          ]], Clauses0),
    exclude([Clause]>>( Levels == 1, Clause = (pair(_, _, _) :- _) ), Clauses0, Clauses),
    atom_concat(p, Levels, Top),
    value(V),
    Open =.. [Top, _],
    Closed =.. [Top, V],
    random_member(Query, [Open, Open, Open, Closed, Closed, (path(0, W), call(Top, W))]),
    (   maybe(0.25)
    ->  random_member(Evidence, [a, \+ b, path(0, 2), \+ path(1, 1), p1(1), \+ c(0)])
    ;   Evidence = true
    ).

random_choices([choice([PA-a], true), choice([PB-b], Body), choice(Cs, true)|Edges]) :-
    maplist(probability, [PA, PB]),
    random_member(Body, [true, true, a, \+ c(1)]),
    random_member(Ps, [[0.2, 0.5, 0.3], [0.125, 0.25, 0.375], [0.7, 0.1, 0.2]]),
    pairs_keys_values(Cs, Ps, [c(0), c(1), c(2)]),
    findall(e(I, J), ( between(0, 2, I), between(0, 2, J) ), All),
    random_permutation(All, [E1, E2, E3|_]),
    maplist([Edge, choice([P-Edge], true)]>>probability(P), [E1, E2, E3], Edges).

probability(P) :-
    random_member(P, [0.15, 0.3, 0.45, 0.6, 0.85]).

value(V) :-
    random_between(0, 2, V).

level_clause(Level, (Head :- Body)) :-
    random_between(1, 3, Count),
    between(1, Count, _),
    atom_concat(p, Level, Name),
    Head =.. [Name, X],
    binds(Level, 2, X, Goal),
    test(Level, 1, Test),
    random_between(1, 9, Form),
    (   Form == 1 -> Body = (Goal, !)
    ;   Form == 2 -> Body = (Test, !, Goal)
    ;   Form == 3 -> value(X), Body = (Test, !)
    ;   Form == 4 -> Body = (Goal, ( Test, ! ; X > 0 ))
    ;   Form == 5 -> Body = (( Test -> ! ; true ), Goal)
    ;   Form == 6 -> Body = (Test, !, Goal, !)
    ;   Body = Goal
    ).

:- meta_predicate any_of(1, -).

any_of(Options, Goal) :-
    findall(Reference, ( strip_module(Options, _, Closure), Closure =.. Parts, append(Parts, [_], All), Head =.. All, clause(Head, _, Reference) ), References),
    random_member(Chosen, References),
    strip_module(Options, _, Closure),
    Closure =.. Parts,
    append(Parts, [Goal], All),
    Head =.. All,
    clause(Head, Body, Chosen),
    call(Body).

binds(Level, Depth, X, Goal) :-
    (   ( Depth == 0 ; maybe(0.2) )
    ->  closure(Level, Closure),
        Closure =.. Parts,
        append(Parts, [X], All),
        Goal =.. All
    ;   Below is Depth - 1,
        any_of(binder(Level, Below, X), Goal)
    ).

closure(Level, Closure) :-
    value(V),
    (   Level > 1,
        maybe(0.6)
    ->  random_between(2, Level, Above),
        Lower is Above - 1,
        atom_concat(p, Lower, Closure)
    ;   random_member(Closure, [c, c, e(V), e(_), between(0, V), single(V)])
    ).

binder(L, D, X, (A ; B)) :- binds(L, D, X, A), binds(L, D, X, B).
binder(L, D, X, (A, T)) :- binds(L, D, X, A), test(L, D, T).
binder(L, D, X, (A, B, X is (Y + Z) mod 3)) :- binds(L, D, Y, A), binds(L, D, Z, B).
binder(L, D, X, (A, \+ B)) :- binds(L, D, X, A), binds(L, D, X, B).
binder(L, D, X, (T -> A ; B)) :- test(L, D, T), binds(L, D, X, A), binds(L, D, X, B).
binder(L, D, X, (A -> X = Y ; B)) :- binds(L, D, Y, A), binds(L, D, X, B).
binder(L, D, X, (A *-> true ; B)) :- binds(L, D, X, A), binds(L, D, X, B).
binder(L, D, X, once(A)) :- binds(L, D, X, A).
binder(L, D, X, (ignore(A), ( var(X) -> X = 0 ; true ))) :- binds(L, D, X, A).
binder(L, D, X, call((A, !))) :- binds(L, D, X, A).
binder(L, D, X, (G = A, G)) :- binds(L, D, X, A).
binder(L, D, X, limit(2, A)) :- binds(L, D, X, A).
binder(L, D, X, (findall(Y, A, Ys), length(Ys, N), X is N mod 3)) :- binds(L, D, Y, A).
binder(L, D, X, (findall(Y, A, Ys), last(Ys, X))) :- binds(L, D, Y, A).
binder(L, D, X, (bagof(Y, (A, B), Ys), sum_list([Z|Ys], N), X is N mod 3)) :- binds(L, D, Y, A), binds(L, 0, Z, B).
binder(L, D, X, (setof(Y, A^A, [_|Ys]), member(X, Ys))) :- binds(L, D, Y, A).
binder(L, D, X, (aggregate_all(count, A, N), X is N mod 3)) :- binds(L, D, _, A).
binder(L, D, X, (aggregate_all(sum(Y), A, N), X is N mod 3)) :- binds(L, D, Y, A).
binder(L, D, X, (aggregate_all(max(Y), A, N), X = N)) :- binds(L, D, Y, A).
binder(L, D, X, (aggregate(count, A^(A, B), N), X is (N + Z) mod 3)) :- binds(L, D, _, A), binds(L, 0, Z, B).
binder(L, D, X, (findall(Y, distinct(Y, A), Ys), sum_list(Ys, N), X is N mod 3)) :- binds(L, D, Y, A).
binder(L, _, X, (foreach(member(Y, [0, 1]), ( call(C, Y) ; b )), c(X))) :- closure(L, C0), ( ground(C0) -> C = C0 ; C = c ).
binder(L, _, X, call(C, X)) :- closure(L, C).
binder(L, _, X, (maplist(C, [Y, X]), Y =< X)) :- closure(L, C).
binder(L, _, X, (include(C, [2, 0, 1], [Y|_]), X = Y)) :- closure(L, C).
binder(L, _, X, (foldl([K, S0, S]>>( call(C, Y), S is (S0 + K * Y) mod 3 ), [1, 2], 0, N), X = N)) :- closure(L, C0), ( ground(C0) -> C = C0 ; C = c ).
binder(L, D, X, catch((A, ( T -> throw(oops(X)) ; true )), oops(Y), X is 2 - Y)) :- binds(L, D, X, A), test(L, D, T).
binder(L, D, X, catch(A, _, fail)) :- binds(L, D, X, A).
binder(_, _, X, (\+ c(0), c(Y), X is 2 // Y)).
binder(L, _, X, G) :- ( L > 1 -> G = phrase(pair(X), [_, _]) ; G = phrase(({c(X)}, [X]), [1]) ).
binder(L, D, X, (dif(X, V), A)) :- value(V), binds(L, D, X, A).
binder(L, D, X, (clpfd:'#<'(Y, X), A, B)) :- binds(L, D, Y, A), binds(L, 0, X, B).
binder(L, D, X, (freeze(Y, T), A, X = Y)) :- test(L, 0, T), binds(L, D, Y, A).
binder(_, _, X, (setof(Y, path(V, Y), Ys), member(X, Ys))) :- value(V).

test(Level, Depth, Goal) :-
    (   Depth == 0
    ->  random_member(Goal, [a, b, \+ a, c(1)])
    ;   Below is Depth - 1,
        any_of(tester(Level, Below), Goal)
    ).

tester(L, D, A) :- value(V), binds(L, D, V, A).
tester(L, D, \+ A) :- binds(L, D, _, A).
tester(L, D, (A ; B)) :- test(L, D, A), test(L, D, B).
tester(L, D, forall(A, ( Y > 0 ; T ))) :- binds(L, D, Y, A), test(L, D, T).
tester(_, _, once(path(V, W))) :- value(V), value(W).
tester(_, _, \+ path(V, _)) :- value(V).
