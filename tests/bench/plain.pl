% Ordinary Prolog, which the library must not slow down: search, the database, tabling and a library of macros.

:- use_module(library(clpfd)).

exercise :-
    aggregate_all(count, queens(8, _), 92),
    forall(between(1, 200_000, N), assertz(seen(N))),
    forall(between(1, 200_000, N), retract(seen(N))),
    aggregate_all(count, reaches(_, _), 160_000).

queens(Count, Columns) :-
    length(Columns, Count),
    Columns ins 1..Count,
    safe(Columns),
    labeling([ff], Columns).

safe([]).
safe([Queen|Others]) :-
    foldl(apart(Queen), Others, 1, _),
    safe(Others).

apart(Queen, Other, Distance, Next) :-
    Queen #\= Other,
    abs(Queen - Other) #\= Distance,
    Next is Distance + 1.

:- table reaches/2.

reaches(From, From) :- between(0, 399, From).
reaches(From, To) :- reaches(From, Middle), To is (Middle + 1) mod 400.
