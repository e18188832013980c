:- use_module(library(hunch)).
:- use_module(support).

:- begin_tests(abduce).

test(likeliest_first) :-
    with_program("0.6::a. 0.3::c(1); 0.5::c(2). q :- a, c(1). q :- \\+ a, \\+ c(1).", M,
                 findall(Outcomes-P, abduce(M:q, Outcomes, P), Found)),
    pairs_keys(Found, Order),
    assertion(Order == [[\+ a, c(2)], [a, c(1)], [\+ a, \+ (c(1) ; c(2))]]),
    assertion(same_distribution(Found, [[\+ a, c(2)]-0.2, [a, c(1)]-0.18, [\+ a, \+ (c(1) ; c(2))]-0.08])).

test(lazy) :-
    with_program("0.4::coin(_). some :- between(1, 200, I), coin(I).", M,
                 findnsols(3, Outcomes, abduce(M:some, Outcomes, _), Best)),
    forall(member(Outcomes, Best), assertion(( length(Outcomes, 200), include([Each]>>( Each = coin(_) ), Outcomes, [_]) ))).

test(given_the_evidence) :-
    with_program("0.1::a. 0.2::b. seen :- a ; b. evidence(seen).", M, once(abduce(M:a, Outcomes, P))),
    assertion(Outcomes == [a, \+ b]),
    assertion(near(P, 0.08 / 0.28)).

:- end_tests(abduce).

:- begin_tests(why).

test(revisions_are_marked) :-
    with_program("0.7::d(1); 0.3::d(2).\n0.9::e(1); 0.1::e(2).\nsum(S) :- d(A), e(B), S is A + B.", M, why(M:sum(3), Tree)),
    assertion(Tree = rule(sum(3), _:3, [choice(d(2), 0.3, revised(d(1), 0.7)), choice(e(1), 0.9, predicted), goal(3 is 2 + 1, [])])).

test(the_most_probable_proof_wins) :-
    with_program("0.6::a. 0.9::b. q :- a. q :- b.", M, why(M:q, Tree)),
    assertion(Tree = rule(q, _, [choice(b, _, _)])).

test(through_cycles) :-
    with_program("0.9::e(1, 2). 0.9::e(2, 1). 0.9::e(2, 3). 0.6::e(1, 3).
                  path(X, Y) :- path(X, Z), e(Z, Y).
                  path(X, Y) :- e(X, Y).", M, why(M:path(1, 3), Tree)),
    assertion(Tree = rule(path(1, 3), _, [rule(path(1, 2), _, [choice(e(1, 2), _, _)]), choice(e(2, 3), _, _)])).

test(a_revision_that_avoids_a_cut_is_shown) :-
    with_program("0.8::a. level(high) :- a, !. level(low). low :- level(L), L == low.", M, why(M:low, Tree)),
    assertion(Tree = rule(low, _, [rule(level(low), _, []), _, choice(\+ a, _, revised(a, _))])).

test(meta_calls_show_what_they_read) :-
    with_program("0.8::a(1). 0.3::a(2). q(L) :- findall(X, a(X), L), maplist([Y]>>a(Y), L).", M, why(M:q(L), Tree)),
    assertion(L == [1]),
    assertion(Tree = rule(q([1]), _, [goal(findall(_, _, [1]), [_, _]), choice(a(1), _, predicted)])).

test(constraints_decide_where_a_cut_falls) :-
    with_program("0.9::a(1). 0.8::a(2). first(X) :- a(X), !. q(X) :- dif(X, 1), first(X).", M, why(M:q(_), Tree)),
    assertion(Tree = rule(q(2), _, [_, rule(first(2), _, [choice(a(2), _, _)])])).

test(printed) :-
    with_program("0.25::a. q :- a.", M, with_output_to(string(Text), why(M:q))),
    contains(Text, ["q has probability 0.25", "`- a   0.25, revised from \\+a at 0.75"]).

test(no_proof, fail) :-
    with_program("0.25::a.", M, why(M:(a, \+ a), _)).

:- end_tests(why).
