% Goals of one shape share a circuit. Each rule here tries to tell, and is checked against plain Prolog in every world.

:- use_module(library(hunch)).
:- use_module(support).

rules("
    same(X, Y, S) :- digit(X, A), digit(Y, B), ( X == Y -> S = A ; S is A + B ).
    ordered(X, Y, S) :- ( X @< Y -> digit(X, S) ; digit(Y, S) ).
    sorted(X, Y, S) :- msort([X, Y], [First|_]), digit(First, S).
    set(X, Y, S) :- setof(Z-D, ( member(Z, [X, Y]), digit(Z, D) ), [_-S|_]).
    indexed(img(I), Y, S) :- digit(Y, B), S is (I + B) mod 3.
    taken_apart(X, Y, S) :- arg(1, X, I), digit(Y, B), S is (I + B) mod 3.
    valued(X, Y, S) :- value(X, [V|_]), digit(Y, B), S is (V + B) mod 3.
    special(img(1)).
    listed(X, Y, S) :- ( special(X) -> digit(X, S) ; digit(Y, S) ).
    fetched(X, _, S) :- special(R), ( R == X -> S = 0 ; digit(X, S) ).
    aliased(X, _, S) :- digit(X, S), digit(img(1), S).
    built(X, _, S) :- R =.. [img, 1], digit(R, S), digit(X, S).
    written(X, Y, S) :- term_to_atom(X, Text), ( Text == 'img(0)' -> digit(X, S) ; digit(Y, S) ).
    delayed(X, Y, S) :- freeze(Z, arg(1, Z, 2)), Z = X, digit(Y, S).
    committed(X, _, S) :- digit(X, A), S is A, !.
    committed(_, _, 2).
    defaulted(X, _, 0) :- digit(X, 0), !.
    defaulted(_, _, 1).
    tested(X, Y, S) :- nonvar(S), digit(X, A), digit(Y, B), S is A + B.
    bounded(X, Y, S) :- digit(X, A), digit(Y, B), S is A + B, S < 3.
    unlike(X, _, S) :- digit(X, A), S \\= A.
    anything(X, _, _) :- digit(X, 1).
").

rule_name(Name) :-
    member(Name, [ same, ordered, sorted, set, indexed, taken_apart, valued, listed, fetched, aliased, built, written,
                   delayed, committed, defaulted, tested, bounded, unlike, anything ]).

world(M, Weight) :-
    foldl(read_as(M), [0, 1, 2], 1, Weight).

read_as(M, Row, Weight0, Weight) :-
    prob(M:digit(img(Row), D), P),
    retractall(shapes_oracle:digit(img(Row), _)),
    assertz(shapes_oracle:digit(img(Row), D)),
    Weight is Weight0 * P.

:- begin_tests(shapes).

test(every_goal_gets_its_own_answer, forall(rule_name(Name))) :-
    rules(Rules),
    string_concat(":- dataset(img, idx(rows)). :- network(net, layers([linear(8), linear(3)])).
                   nn(net, [X], D, [0, 1, 2]) :: digit(X, D).", Rules, Text),
    in_scratch(( write_idx(rows, [3, 2], [255, 0, 7, 200, 101, 90]),
                 shapes_oracle:use_module(library(hunch)),
                 load_text(shapes_oracle, '/oracle', Rules),
                 with_program(Text, M,
                              forall(( between(0, 2, I), between(0, 2, J), between(0, 3, S), Goal =.. [Name, img(I), img(J), S] ),
                                     ( prob(M:Goal, Found),
                                       aggregate_all(sum(Weight), ( world(M, Weight), once(shapes_oracle:Goal) ), Expected),
                                       assertion(( Goal = _, abs(Found - Expected) < 1.0e-6 ))
                                     )))
               )).

test(answers_name_their_own_rows) :-
    in_scratch(( write_idx(rows, [3, 2], [255, 0, 7, 200, 101, 90]),
                 with_program(":- dataset(img, idx(rows)). :- network(net, layers([linear(2)])).
                               nn(net, [X], D, [0, 1]) :: digit(X, D).
                               one(Xs, X) :- member(X, Xs), digit(X, 1).", M,
                              forall(member(Rows, [[img(0), img(1)], [img(2), img(0)]]),
                                     ( findall(X, prob(M:one(Rows, X), _), Found),
                                       msort(Found, Sorted),
                                       msort(Rows, Sorted),
                                       once(abduce(M:one(Rows, _), Outcomes, _)),
                                       maplist([digit(Row, _), Row]>>true, Outcomes, Rows)
                                     )))
               )).

:- end_tests(shapes).
