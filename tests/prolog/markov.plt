:- use_module(support).
:- use_module(library(hunch)).

within(Found, Expected, Tolerance) :-
    assertion(abs(Found - Expected) =< Tolerance).

refused(Text, Parts) :-
    raises(with_program(Text, Module, marginal(Module:_, _)), Parts).

days("
    :- unknown(rain(day)).
    day(D) :- between(1, 4, D).
    weight(t(_)) :: rain(_).
").

% Pairs of atoms, drawn from the network whose weights are -0.5 for smoking, -1 for cancer and 2 for the implication.
sampled_person(Person, Hidden, Facts) :-
    findall(Weight-(S-C),
            ( member(S, [0, 1]), member(C, [0, 1]), Weight is exp(-0.5 * S - C + 2 * max(1 - S, C)) ),
            Worlds),
    aggregate_all(sum(Weight), member(Weight-_, Worlds), Total),
    Point is random_float * Total,
    once(( append(Before, [_|_], Worlds), append(Before, [Last|_], Worlds),
           aggregate_all(sum(W), member(W-_, [Last|Before]), Sum), Sum >= Point
         )),
    Last = _-(Smokes-Cancer),
    findall(Fact,
            (   Fact = person(Person)
            ;   member(Value-Atom, [Smokes-smokes(Person), Cancer-cancer(Person)]),
                \+ maybe(Hidden),
                ( Value =:= 1 -> Fact = Atom ; Fact = (\+ Atom) )
            ),
            Facts).

:- begin_tests(markov).

test(drinks, forall(( member(Weight, [hard, 'weight(1000)']), member(Method-Error, [exact-1.0e-9, mc_sat-0.015]) ))) :-
    format(string(Text), ":- unknown([tea, coffee, juice]). ~w :: tea ; coffee ; juice.", [Weight]),
    with_program(Text, M,
                 ( findall(P, marginal(M:_, P, [method(Method), samples(40_000)]), Found), prob(M:tea, Exact) )),
    assertion(length(Found, 3)),
    forall(member(P, Found), within(P, 4 / 7, Error)),
    within(Exact, 4 / 7, 1.0e-9).

test(heavy_weights_compete) :-
    with_program(":- unknown([a, b]). weight(1000) :: a, b. weight(999) :: \\+ a, \\+ b.", M,
                 ( marginal(M:a, P), prob(M:a, Q) )),
    within(P, 1 / (1 + exp(-1)), 1.0e-9),
    within(Q, P, 1.0e-9).

test(mean_field_keeps_hard_rules, Found == [1.0, 1.0]) :-
    with_program(":- unknown([a, b]). hard :: a. hard :: a ==> b. weight(-9) :: b.", M,
                 findall(P, marginal(M:_, P, [method(mean_field)]), Found)).

test(method_is_named, Methods == [exact, mean_field]) :-
    with_program("
        :- unknown([on(node), alone]).
        node(N) :- between(1, 200, N).
        weight(0.001) :: on(X) ==> on(Y), X \\= Y.
    ", M, ( findall(Method, ( member(Atom, [alone, on(1)]), marginal(M:Atom, _, [method(Method)]) ), Methods),
            raises(marginal(M:on(1), _, [method(exact)]), ["200 atoms", "hunch_circuit_limit"])
          )).

% A rule with a quantifier is grounded clause by clause, and its twin without one in bundles.
test(bundles_agree_with_clauses) :-
    findall(Found,
            ( member(Head, ['same(X, Z)', 'exists(W, (W = Z, same(X, W)))']),
              format(string(Text), "
                  :- unknown(same(node, node)).
                  node(N) :- between(1, 14, N).
                  near(1, 2). near(5, 2). near(5, 9). near(7, 7).
                  weight(0.1) :: same(X, Y), same(Y, Z) ==> ~w.
                  weight(0.05) :: same(X, Y), same(X, Z) ==> near(Y, Z).
                  weight(0.2) :: same(X, _), node(Z) ==> near(X, Z).
                  weight(3) :: same(_, _).
                  evidence(same(3, 8)).
              ", [Head]),
              with_program(Text, M, findall(X-Y-P, marginal(M:same(X, Y), P, [method(mean_field)]), All)),
              msort(All, Found)
            ),
            [Bundled, Plain]),
    maplist([Pair-P, Pair-Q]>>within(P, Q, 1.0e-3), Bundled, Plain).

test(long_chain_is_exact) :-
    with_program("
        :- unknown(on(node)).
        node(N) :- between(1, 300, N).
        next(X, Y) :- node(X), Y is X + 1.
        weight(2) :: next(X, Y) ==> (on(X) <=> on(Y)).
        evidence(on(1)).
    ", M, ( marginal(M:on(4), P, [method(Method)]), prob(M:on(4), Q) )),
    assertion(Method == exact),
    within(P, (1 + tanh(1) ** 3) / 2, 1.0e-9),
    within(Q, P, 1.0e-9).

test(weight_from_evidence, Found = [b-_, a-_]) :-
    with_program(":- unknown(on(node)). node(a). node(b). pull(a, -1). pull(b, 2). weight(2 * W) :: pull(X, W), on(X).",
                 M,
                 findall(X-P, marginal(M:on(X), P), Found)),
    Found = [_-High|_],
    within(High, 1 / (1 + exp(-4)), 1.0e-9).

test(plain_calls_see_the_best_world, World-Seen == [b]-[b]) :-
    with_program(":- unknown([a, b]). hard :: a ; b. weight(-2) :: a. weight(-1) :: b.", M,
                 ( most_probable(World, M:[]), findall(X, ( member(X, [a, b]), M:X ), Seen) )).

test(changes_are_noticed) :-
    with_program(":- dynamic evidence/1. :- unknown([a, b]). weight(1) :: b :- a.", M,
                 ( marginal(M:b, _), assertz(M:evidence(a)), marginal(M:b, P) )),
    within(P, 1 / (1 + exp(-1)), 1.0e-9).

test(neural_predicates_are_choices) :-
    with_program("
        :- network(net, layers([linear(3)])).
        nn(net, [X], D, [0,1,2]) :: digit(X, D).
        :- unknown(large(picture)).
        picture([0.5, -1.0]).
        weight(1.5) :: digit(X, D), D > 0 ==> large(X).
        evidence(large([0.5, -1.0]), false).
    ", M, ( findall(D-P, marginal(M:digit([0.5, -1.0], D), P), Found),
            findall(D-P, prob(M:digit([0.5, -1.0], D), P), Expected)
          )),
    assertion(length(Found, 3)),
    assertion(same_distribution(Found, Expected)).

test(why, Pushes = [push((a ==> b), _:2, 2.0), push(b, _:3, -0.5)]) :-
    with_program(":- unknown([a, b]). evidence(a).\nweight(2) :: a ==> b.\nweight(-0.5) :: b.", M,
                 why(M:b, goal(b, Pushes))).

test(three_days_of_four) :-
    days(Text),
    with_program(Text, M,
                 ( learn_weights(M:[databases([[rain(1), rain(2), rain(4)]]), missing(false), prior(none)]),
                   rule_weight(rain(_), Weight),
                   prob(M:rain(1), P),
                   with_output_to(string(Listing), list_rules)
                 )),
    within(Weight, log(3), 1.0e-6),
    within(P, 0.75, 1.0e-6),
    contains(Listing, ["weight(1.09861", ":: rain(_)."]).

test(weights_per_constant_are_saved) :-
    Text = ":- unknown(rain(day, town)). day(D) :- between(1, 4, D). town(x). town(y). weight(t(0, T)) :: rain(_, T).",
    Data = [rain(1, x), rain(2, x), rain(3, x), rain(1, y)],
    in_scratch(( with_program(Text, M,
                              ( learn_weights(M:[databases([Data]), missing(false), prior(none)]), save_model(m) )),
                 with_program(Text, N, ( load_model(m), marginal(N:rain(1, x), X), marginal(N:rain(1, y), Y) )),
                 days(Other),
                 raises(with_program(Other, _, load_model(m)), ["learnable rule"])
               )),
    within(X, 0.75, 1.0e-6),
    within(Y, 0.25, 1.0e-6).

test(the_command_saves_what_a_database_file_teaches) :-
    days(Days),
    string_concat(Days, "?- learn_weights([databases([days]), prior(none)]).", Learning),
    in_scratch(( write_file('days.pl', "\uFEFFrain(1).\r\nrain(2).\r\nrain(3).\r\n\\+ rain(4).\r\n"),
                 write_file('learn.pl', Learning),
                 write_file('ask.pl', Days),
                 hunch([train, 'learn.pl'], 0, _, _),
                 hunch([query, 'ask.pl', '-m', 'learn.safetensors', 'rule_weight(_, W)'], 0, Output, _)
               )),
    contains(Output, ["W = 1.0986"]).

test(known_weights_are_recovered, forall(member(Hidden, [0.0, 0.2]))) :-
    set_random(seed(1)),
    findall(Facts,
            ( between(1, 2, _),
              findall(Fact, ( between(1, 4000, Person), sampled_person(Person, Hidden, Own), member(Fact, Own) ), Facts)
            ),
            Databases),
    with_program("
        :- unknown([smokes(person), cancer(person)]).
        weight(t(_)) :: smokes(_).
        weight(t(_)) :: cancer(_).
        weight(t(_)) :: smokes(X) ==> cancer(X).
    ", M, ( learn_weights(M:[databases(Databases)]), findall(W, rule_weight(_, W), Weights) )),
    maplist([Found, True]>>within(Found, True, 0.2), Weights, [-0.5, -1, 2]).

test(conditional_learning) :-
    with_program("
        :- unknown([a(n), b(n)]).
        n(N) :- between(1, 8, N).
        weight(t(_)) :: a(X) ==> b(X).
        a(1). a(2). a(3). a(4). b(1). b(2). b(3).
    ", M, ( learn_weights(M:[targets([b/1]), missing(false), prior(none)]), rule_weight(_, Weight) )),
    within(Weight, log(3), 1.0e-6).

test(data_breaks_hard_rule) :-
    days(Days),
    string_concat(Days, "hard :: rain(2) ==> rain(3).", Text),
    raises(with_program(Text, M, learn_weights(M:[databases([[rain(2)]]), missing(false)])),
           [":5:", "breaks this hard rule", "rain(2)==>rain(3)"]).

test(bad_input, forall(bad(Rules, Parts))) :-
    string_concat(":- unknown(on(node)). node(1). node(2). link(1, 2).\n", Rules, Text),
    refused(Text, Parts).

bad("weight(1) :: lnk(X, _) ==> on(X).", [":2:", "lnk/2 is neither defined"]).
bad("weight(1) :: on(X, X).", [":2:", "on/2", "but on/1 is"]).
bad("weight(1) :: on(3).", [":2:", "on(3), 3 is not of type node"]).
bad("weight(1) :: on(X) ==> link(X, _).", [":2:", "Nothing gives"]).
bad("weight(heavy) :: on(_).", [":2:", "a weight must be a number"]).
bad("link(X, _) ==> on(X).", [":2:", "must begin with"]).
bad("hard :: on(X) ==> X > 1.\nhard :: link(X, _) ==> on(X).", ["contradict", "on(1)"]).
bad("hard :: link(X, Y) ==> on(Y), on(X). evidence(on(1), false).", [":2:", "link(1, 2)==>on(2), on(1)"]).
bad("evidence(on(7)).", [":1:", "7 is not of type node"]).
bad("evidence(on(1)). evidence(on(1), false).", ["two different truth values"]).
bad(":- unknown(first(one(node))). evidence(first(1)). evidence(first(2)).", [":2:", "Exactly one first(_)"]).
bad(":- unknown(big(n, n, n)). n(N) :- between(1, 1000, N).", [":2:", "past its limit", "big(n, n, n)"]).

test(largest_rule_is_named, [setup(set_prolog_flag(hunch_network_limit, 3000)),
                             cleanup(set_prolog_flag(hunch_network_limit, 50_000_000))]) :-
    refused(":- unknown(on(n, n)). n(N) :- between(1, 20, N).
             weight(1) :: on(X, Y) ==> on(Y, X).
             weight(1) :: on(X, Y), on(Y, Z) ==> on(X, Z).", [":3:", "hunch_network_limit"]).

test(an_atom_that_a_fact_observes_is_found_once) :-
    with_program(":- unknown(smokes(person)). person(a). person(b). smokes(a).
                  weight(1) :: smokes(b).
                  smokers(L) :- findall(X, smokes(X), L).", M,
                 ( findall(L-P, prob(M:smokers(L), P), Found), M:smokers(Plain) )),
    assertion(same_distribution(Found, [[a, b]-(1 / (1 + exp(-1))), [a]-(1 / (1 + exp(1)))])),
    assertion(msort(Plain, [a, b])).

:- end_tests(markov).
