% What the random programs do not reach: state, modules, errors, and sizes that enumeration could not.

:- use_module(library(hunch)).
:- use_module(support).

has(Program, Goal, Expected) :-
    with_program(Program, M, findall(Goal-P, prob(M:Goal, P), Found)),
    assertion(same_distribution(Found, Expected)).

:- begin_tests(meaning).

test(deterministic_cycles_end) :-
    has("knows(a, b). knows(X, Y) :- knows(Y, X). 0.5::in(_).
         met(X) :- knows(b, X), in(X), \\+ knows(X, c), findall(Y, knows(X, Y), [b]).", met(_), [met(a)-0.5]).

test(generators_under_a_cut_are_lazy) :-
    has("nat(0). nat(N) :- nat(M), N is M + 1. 0.5::a.
         q(X) :- a, nat(X), X > 20, !.
         q(X) :- once(( between(1, inf, X), ( a ; X > 2 ) )).", q(_), [q(21)-0.5, q(3)-0.5]).

test(an_endless_tail_after_a_proof) :-
    current_prolog_flag(hunch_grounding_limit, Old),
    setup_call_cleanup(set_prolog_flag(hunch_grounding_limit, 300_000),
                       has("0.5::a. q :- a, between(1, inf, X), X > 3.", q, [q-0.5]),
                       set_prolog_flag(hunch_grounding_limit, Old)).

test(own_tables) :-
    has(":- table path/2. 0.5::e(1, 2). 0.5::e(2, 1). e(1, 3). e(3, 2).
         path(X, Y) :- path(X, Z), e(Z, Y).  path(X, Y) :- e(X, Y).
         count(N) :- aggregate_all(count, path(1, _), N).", count(_), [count(2)-0.5, count(3)-0.5]).

test(answer_subsumption) :-
    has(":- table far(_, _, min). 0.5::e(a, c, 1). e(a, b, 2). 0.5::e(b, c, 2). e(c, a, 1).
         far(X, Y, D) :- e(X, Y, D).
         far(X, Y, D) :- far(X, Z, A), e(Z, Y, B), D is A + B.", far(a, c, _), [far(a, c, 1)-0.5, far(a, c, 4)-0.25]).

test(a_game_on_a_graph_without_cycles) :-
    has("0.5::move(a, b). 0.5::move(b, c). wins(X) :- move(X, Y), \\+ wins(Y).", wins(a), [wins(a)-0.25]).

test(a_cut_on_a_cycle) :-
    has("0.5::e(1, 2). 0.5::e(2, 1). 0.5::e(2, 3).
         path(X, Y) :- e(X, Y), !.  path(X, Y) :- e(X, Z), path(Z, Y).", path(1, 3), [path(1, 3)-0.25]).

test(constraints_cross_calls) :-
    has(":- use_module(library(clpfd)). 0.5::a. 0.2::d(1); 0.8::d(5).
         small(X) :- a, X #< 3.  small(X) :- \\+ a, X #< 9.
         q :- small(X), d(X).", q, [q-0.6]).

test(dif_on_a_cycle) :-
    has("0.5::e(1, 2). e(2, 1). path(X, Y) :- e(X, Y). path(X, Y) :- e(X, Z), path(Z, Y).
         other(Y) :- dif(Y, 1), path(1, Y).", other(_), [other(2)-0.5]).

test(destructive_counters) :-
    has("0.5::a(1). 0.5::a(2).
         n(N) :- S = s(0), ( a(_), arg(1, S, C), D is C + 1, nb_setarg(1, S, D), fail ; arg(1, S, N) ).
         g(N) :- b_setval(v, 1), ( a(1) -> b_setval(v, 2) ; true ), b_getval(v, N).
         both(N-G) :- n(N), g(G).", both(_), [both(0-1)-0.25, both(1-1)-0.25, both(1-2)-0.25, both(2-2)-0.25]).

test(library_meta_predicates) :-
    has("0.25::less(1, 2). order(O, A, B) :- ( less(A, B) -> O = (<) ; less(B, A) -> O = (>) ; compare(O, B, A) ).
         q(L) :- predsort(order, [1, 2], L).", q(_), [q([1, 2])-0.25, q([2, 1])-0.75]).

test(answers_with_variables) :-
    has("0.5::a. p(_) :- a. p(1).", p(_), [p(_)-0.5, p(1)-1]).

test(counting_sixty_coins) :-
    with_program("0.5::coin(X) :- between(1, 60, X).
                  heads(N) :- aggregate_all(count, coin(_), N).
                  listed(N) :- findall(X, coin(X), Xs), length(Xs, N).", M,
                 ( prob(M:heads(30), P), prob(M:listed(30), Q) )),
    assertion(near(P, 118264581564861424 / 2 ** 60)),
    assertion(near(Q, P)).

test(a_long_chain) :-
    has("0.99999::link(_). far(50000) :- !. far(N) :- link(N), M is N + 1, far(M).", far(0), [far(0)-(0.99999 ** 50000)]).

test(conditioning_on_a_shared_variable) :-
    with_program("0.5::s(a). 0.2::s(b). c(X) :- s(X). 0.5::c(a). 0.5::c(b).", M, findall(X-P, prob(M:s(X), M:c(X), P), Found)),
    assertion(same_distribution(Found, [a-(2 / 3), b-(1 / 3)])).

test(nested_probabilities) :-
    has("0.3::a. P::b :- prob(a, Q), P is 2 * Q. c :- a, b.", c, [c-0.18]).

test(modules) :-
    in_scratch(( write_file('dice.pl', ":- module(dice, [twice/2, six/0]). :- use_module(library(hunch)).
                                        :- meta_predicate twice(1, ?).
                                        1/6::six. 0.9::coin(1).
                                        twice(G, X) :- call(G, X), call(G, X)."),
                 has(":- use_module(dice). 0.5::coin(1). q :- six, twice(coin, 1), dice:coin(1).", q, [q-0.075])
               )).

:- end_tests(meaning).

:- begin_tests(no_meaning).

test(errors, forall(member(Program-Parts,
                           [ "0.5::a.\nq :- a, writeln(x)."-[":2", "writeln/1 is a side effect"],
                             "0.5::a. :- dynamic f/1.\nq :- note, !.\nnote :- ( a -> assertz(f(1)) ; true )."-[":3", "assertz/1"],
                             "0.5::a(_).\nq :- a(_)."-[":1", "must be ground", "a(_"],
                             "0.5::a.\nq :- a, missing(1)."-[":2", "missing/1"],
                             "0.5::a.\nq :- a, X is foo + 1, X > 0."-["foo/0"],
                             "0.5::a.\nq :- a, \\+ q."-["own negation", "q/0 at", ":2"],
                             "0.5::a.\nq :- findall(x, ( a, q ), [])."-["q/0 at", ":2", "no meaning"],
                             "0.5::a. q. evidence(a). evidence(a, false)."-["No world agrees"],
                             "0.5::a. q :- G = (0.5::b), assertz(G)."-["permission"]
                           ]))) :-
    with_program(Program, M, with_output_to(string(Output), raises(prob(M:q, _), Parts))),
    assertion(Output == "").

test(an_effect_in_every_world_happens_once) :-
    with_output_to(string(Output), has("0.5::a. q :- maplist(write, [x, y]), format(atom(_), z, []), a.", q, [q-0.5])),
    assertion(Output == "xy").

test(an_error_that_no_world_meets) :-
    has("0.5::d(0); 0.5::d(2). q :- \\+ d(0), d(X), 4 / X > 1.", q, [q-0.5]).

:- end_tests(no_meaning).

:- begin_tests(staleness).

test(asserting_and_retracting) :-
    with_program(":- dynamic item/1, extra/0, evidence/1. 0.5::good(_). q :- item(X), good(X). q :- extra.", M,
                 findall(P, ( member(Change, [ true, assertz(item(1)), assertz(item(2)), retract(item(1)),
                                               assertz((extra :- good(3))), assertz(evidence(good(2))) ]),
                              once(M:Change),
                              prob(M:q, P)
                            ),
                         Found)),
    assertion(maplist(near, Found, [0, 0.5, 0.75, 0.5, 0.75, 1])).

test(asserting_a_choice) :-
    with_program(":- dynamic a/0. add(P) :- assertz(P::a).", M, ( prob(M:a, 0.0), M:add(0.5), M:add(0.5), prob(M:a, P) )),
    assertion(near(P, 0.75)).

test(reloading) :-
    with_program("0.5::a. q :- a.", M,
                 findall(P, ( member(Text, [ "0.5::a. q :- a.", "0.2::a. q :- a.", "0.2::a. q :- \\+ a.", "a. q :- a.",
                                             "a. 0.1::\\+a. q :- a.", "0.2::a. q :- a. evidence(a).", "0.2::a. q :- a." ]),
                              load_text(M, M, Text),
                              prob(M:q, P)
                            ),
                         Found)),
    assertion(maplist(near, Found, [0.5, 0.2, 0.8, 1, 0.9, 1, 0.2])).

test(global_state) :-
    with_program("P::a :- nb_getval(level, P).", M, findall(P, ( member(L, [0.1, 0.7]), nb_setval(level, L), prob(M:a, P) ), Found)),
    assertion(maplist(near, Found, [0.1, 0.7])).

test(the_users_tables) :-
    with_program(":- dynamic f/1. :- table t/1, m(max). t(X) :- f(X). m(X) :- f(X). f(1). 0.5::a. q(X-Y) :- a, m(Y), t(X), X > 1.", M,
                 ( \+ prob(M:q(_), _), assertz(M:f(2)), findall(X, prob(M:q(X), _), Found) )),
    assertion(Found == [2-2]).

test(a_change_by_another_thread) :-
    with_program(":- dynamic f/0. 0.5::a. q :- a, f.", M,
                 ( prob(M:q, 0.0), thread_create(assertz(M:f), Thread), thread_join(Thread), prob(M:q, P) )),
    assertion(near(P, 0.5)).

:- end_tests(staleness).
