:- use_module(library(hunch)).
:- use_module(support).

% The example's data and rules, with the given network, and Rules after them.
addition(Network, Rules, Text) :-
    source_path('examples/addition/data', Data),
    source_path('kb/addition.pl', Sums),
    format(string(Text),
           ":- dataset(img, idx('~w/images-idx3-ubyte.gz')).
            :- dataset(lab, idx('~w/labels-idx1-ubyte.gz')).
            :- network(digit_net, ~q).
            :- include(~q).
            pair(Low, High, img(I), img(J), S) :-
                between(Low, High, N), I is 2 * N, J is I + 1, value(lab(I), A), value(lab(J), B), S is A + B.
            ~s", [Data, Data, Network, Sums, Rules]).

:- meta_predicate with_addition(-, 0).

with_addition(M, Goal) :-
    addition(lenet(10), "", Text),
    with_program(Text, M, Goal).

train_sums(M, Options) :-
    train(M:addition(X, Y, S), M:pair(0, 1999, X, Y, S), [progress(false)|Options]).

fingerprint(M, Probabilities) :-
    findall(P, prob(M:digit(img(4500), _), P), Probabilities).

:- begin_tests(training).

test(learns_digits_from_sums, forall(member(Method, [exact, abduce, best(3)]))) :-
    with_addition(M, ( train_sums(M, [method(Method), epochs(8)]),
                       accuracy(M:addition(X, Y, S), S, M:pair(2000, 2499, X, Y, S), Share),
                       accuracy(M:number_addition([A, B], [C, D], Sum), Sum,
                                ( between(2000, 2249, N), K is N + 250,
                                  M:pair(N, N, A, C, Tens), M:pair(K, K, B, D, Units), Sum is 10 * Tens + Units ),
                                Transfer)
                     )),
    assertion(Share > 0.88),
    assertion(Transfer > 0.75).

test(the_seed_decides) :-
    findall(Ps, ( member(Seed, [1, 1, 2]),
                  with_addition(M, ( fingerprint(M, _), train_sums(M, [epochs(1), seed(Seed)]), fingerprint(M, Ps) ))
                ),
            [First, Again, Other]),
    assertion(First == Again),
    assertion(First \== Other).

test(every_kind_of_layer_trains) :-
    addition(layers([ conv(8, 3, [stride(2), padding(1)]), batch_norm, gelu, avg_pool(2), conv(8, 3), tanh, max_pool(1),
                      dropout(0.1), linear(32), batch_norm, sigmoid, linear(10), softmax ]), "", Text),
    with_program(Text, M, ( train_sums(M, [epochs(8), learning_rate(0.02)]),
                            accuracy(M:addition(X, Y, S), S, M:pair(2000, 2499, X, Y, S), Share) )),
    assertion(Share > 0.7).

test(networks_of_two_inputs_and_neural_facts) :-
    with_program(":- network(order, layers([linear(16), relu, linear(2)])).
                  :- network(large, layers([linear(1), sigmoid])).
                  nn(order, [X, Y], R, [<, >]) :: compared(X, Y, R).
                  nn(large, [X]) :: large(X).
                  case(X, Y, R) :- between(-3, 3, X), between(-3, 3, Y), X =\\= Y, compare(R, X, Y).", M,
                 ( train(M:(compared(X, Y, R), Size), ( M:case(X, Y, R), ( X > 0 -> Size = large([X]) ; Size = (\+ large([X])) ) ),
                         [epochs(200), learning_rate(0.05), progress(false)]),
                   accuracy(M:compared(X, Y, R), R, M:case(X, Y, R), 1.0),
                   M:large([3]), \+ M:large([-2])
                 )).

test(a_monitor_sees_progress_and_can_stop) :-
    nb_setval(seen, []),
    with_addition(M, train_sums(M, [batch(50), every(800), monitor(plunit_training:note)])),
    nb_getval(seen, Seen),
    assertion(Seen == [2-800, 1-2000, 1-1600, 1-800]).

note(Progress) :-
    nb_getval(seen, Seen),
    _{epoch: Epoch, done: Done} :< Progress,
    nb_setval(seen, [Epoch-Done|Seen]),
    Epoch < 2.

test(training_refreshes_predictions_and_tables) :-
    addition(lenet(10), ":- table seen/2. seen(X, D) :- digit(X, D).", Text),
    with_program(Text, M, ( forall(between(0, 50, I), M:seen(img(I), _)),
                            train_sums(M, []),
                            forall(between(0, 50, I), ( M:seen(img(I), D), once(prob(M:digit(img(I), Best), _)), D == Best )) )).

test(probabilities_from_observations) :-
    with_program("t(_)::size(s); t(_)::size(m); t(_)::size(l).", M,
                 ( train(M:size(S), member(S, [s, s, s, s, s, m, m, m, l, l]), [progress(false)]),
                   findall(S-P, prob(M:size(S), P), Learned) )),
    assertion(same_distribution(Learned, [s-0.5, m-0.3, l-0.2])).

test(probabilities_from_partial_observations) :-
    with_program("0.5::spark. t(_)::gas. bang :- gas, spark. t(_, X)::likes(X).
                  0.5::pick(a); t(_)::pick(b); t(_)::pick(c).", M,
                 ( train(M:G, member(G, [bang, \+ bang, \+ bang, \+ bang, \+ bang, likes(1), \+ likes(2), \+ likes(2), likes(2),
                                         pick(a), pick(b), pick(b), pick(b), pick(c)]), [progress(false)]),
                   findall(P, ( member(G, [gas, likes(1), likes(2), pick(a), pick(b)]), prob(M:G, P) ), Learned) )),
    assertion(maplist([P, Q]>>( abs(P - Q) < 1.0e-6 ), Learned, [0.4, 1, 1/3, 0.5, 0.375])).

test(probabilities_under_evidence) :-
    with_program("t(_)::a. 0.5::b. either :- a ; b. evidence(either).", M,
                 ( train(M:G, member(G, [a, \+ a]), [progress(false)]), prob(M:a, P) )),
    assertion(abs(P - 0.5) < 1.0e-6).

test(probabilities_together_with_a_network) :-
    addition(lenet(10), "t(_)::noisy.
                         told(X, Y, S) :- \\+ noisy, addition(X, Y, S).
                         told(_, _, 99) :- noisy.", Text),
    with_program(Text, M, ( train(M:told(X, Y, T), ( M:pair(0, 1999, X, Y, S), X = img(I), ( I mod 10 =:= 0 -> T = 99 ; T = S ) ),
                                  [epochs(8), progress(false)]),
                            prob(M:noisy, P),
                            accuracy(M:addition(X, Y, S), S, M:pair(2000, 2499, X, Y, S), Share) )),
    assertion(abs(P - 0.2) < 0.03),
    assertion(Share > 0.85).

:- end_tests(training).

:- begin_tests(bad_input).

test(rows_and_examples) :-
    with_addition(M, ( raises(M:digit(img(5000), _), ["img(5000) is out of range", "0 to 4999"]),
                       raises(prob(M:addition(img(0), img(-1), _), _), ["img(-1) is out of range"]),
                       raises(M:value(lab(a), _), ["lab(a)"]),
                       raises(M:digit(imgs(1), _), ["imgs(1) is no input"]),
                       raises(prob(M:digit(_, _), _), ["must be ground", "addition.pl:5"]),
                       raises(train(M:addition(img(0), img(1), S), member(S, [3, 19]), []),
                              ["No labelling makes example 2 true: addition(img(0),img(1),19)"]),
                       raises(train(M:addition(_, _, _), fail, []), ["no examples"]),
                       raises(train(M:true, true, []), ["nothing to train"]),
                       raises(train_sums(M, [epoch(1)]), ["epoch(1)"]),
                       raises(train_sums(M, [batch(0)]), ["found `0'"]),
                       raises(accuracy(M:digit(img(0), _), 7, true, _), ["variables_of_the_goal"])
                     )).

test(a_diverging_run_stops) :-
    with_addition(M, raises(train_sums(M, [learning_rate(1.0e30)]), ["digit_net", "non-finite"])).

test(networks, forall(member(Network-Parts, [ lenet(9)-["has 9 outputs", "10 labels", "digit/2"],
                                              layers([conv(4, 29), linear(10)])-["layer 1 (conv)", "[1,28,28]"],
                                              layers([linear(1000000000)])-["limit"],
                                              layers([lenear(10)])-["lenear(10)"],
                                              resnet-["resnet"]
                                            ]))) :-
    addition(Network, "", Text),
    raises(with_program(Text, M, train_sums(M, [])), Parts).

test(undeclared_network) :-
    raises(with_program("\nnn(absent, [X], Y, [a, b]) :: kind(X, Y).", M, prob(M:kind([1], _), _)),
           [":2: kind/2", "network absent is not declared"]).

test(declarations, forall(member(Text-Part, [ "nn(n, [X], Y, [a, a]) :: k(X, Y)."-"distinct",
                                              "nn(n, [X], Y) :: k(X, Y)."-"expected nn(",
                                              "0.6::a; 0.5::b."-"add up to 1.1",
                                              "0.6::a; b."-"needs a probability",
                                              "-0.1::a."-"-0.1"
                                            ]))) :-
    raises(with_program(Text, _, true), [":1", Part]).

:- end_tests(bad_input).

:- begin_tests(models).

test(a_loaded_model_predicts_and_trains_on_as_the_saved_one) :-
    in_scratch(( with_addition(M, ( train_sums(M, [epochs(1)]), save_model(model), fingerprint(M, Saved),
                                    train_sums(M, [epochs(1)]), fingerprint(M, Later) )),
                 with_addition(N, ( fingerprint(N, _), load_model(model), fingerprint(N, Loaded),
                                    train_sums(N, [epochs(1)]), fingerprint(N, Resumed) ))
               )),
    assertion(Loaded == Saved),
    assertion(Resumed == Later).

test(a_mismatch_changes_nothing,
     forall(member(Network-Rules-Part,
                   [ layers([linear(10)])-"t(_)::a."-"its network digit_net is",
                     lenet(10)-"t(_)::a. :- network(other, lenet(2))."-"lacks the program's network other",
                     lenet(10)-""-"learnable clause t(A)::a, which the program lacks",
                     lenet(10)-"t(_)::a. nn(digit_net, [X], D, [9,8,7,6,5,4,3,2,1,0]) :: label(X, D)."-"labels"
                   ]))) :-
    addition(lenet(10), "t(_)::a. nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: label(X, D).", Saved),
    addition(Network, Rules, Other),
    in_scratch(( with_program(Saved, M, ( train_sums(M, [epochs(1)]), save_model(model) )),
                 with_program(Other, N, ( fingerprint(N, Before),
                                          raises(load_model(model), ["model: the model does not match", Part]),
                                          fingerprint(N, After) ))
               )),
    assertion(After == Before).

test(format_version_1_opens) :-
    source_path('tests/models/version1.pl', Source),
    source_path('tests/models/version1.safetensors', File),
    read_file_to_string(Source, Text, []),
    with_program(Text, M, ( load_model(File), forall(M:learned(Goal, Expected), ( prob(M:Goal, P), abs(P - Expected) < 1.0e-6 )) )).

test(reloading_the_program_keeps_the_weights) :-
    addition(lenet(10), "more.", Edited),
    with_addition(M, ( train_sums(M, [epochs(1)]), fingerprint(M, Before), load_text(M, M, Edited), fingerprint(M, After) )),
    assertion(After == Before).

:- end_tests(models).
