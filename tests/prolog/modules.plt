% Networks from PyTorch. tests/models/make.py wrote the files, and the probabilities that PyTorch gives.

:- use_module(support).
:- use_module(library(hunch)).

:- meta_predicate with_networks(+, -, 0).

% In a scratch folder that has the fixtures, with the data set x and the predicates label/2 and lit/1 over `net`.
with_networks(Declarations, Module, Goal) :-
    source_path('tests/models', Fixtures),
    format(string(Text), ":- dataset(x, npy('inputs.npy')).  ~s
                          nn(net, [X], L, [a, b, c]) :: label(X, L).
                          nn(net, [X]) :: lit(X).
                          example(x(I), a) :- between(0, 6, I).", [Declarations]),
    in_scratch(( copy_directory(Fixtures, '.'), with_program(Text, Module, Goal) )).

predictions(Module, Data, Rows) :-
    findall(Ps, ( between(0, 6, I), Row =.. [Data, I],
                  findall(P, ( member(L, [a, b, c]), prob(Module:label(Row, L), P) ), Ps) ),
            Rows).

stored(File, Rows) :-
    dataset(expected, npy(File)),
    findall(Row, ( between(0, 6, I), value(expected(I), Row) ), Rows).

agree(Found, Expected) :-
    maplist(maplist([P, Q]>>( abs(P - Q) < 1.0e-5 )), Found, Expected).

as_pytorch(Module, Data, File) :-
    predictions(Module, Data, Found),
    stored(File, Expected),
    agree(Found, Expected).

learn(Module, Options) :-
    append(Options, [epochs(3), batch(3), learning_rate(0.05), progress(false), threads(1)], All),
    train(Module:label(X, L), Module:example(X, L), All).

chain_layers("layers([conv(2, 3), batch_norm, relu, flatten, dropout(0.5), linear(3)])").

:- begin_tests(modules).

test(predict_as_pytorch_does, forall(member(Declaration-Expected,
     [ ":- network(net, file('chain.pt'))."-'chain.npy',
       ":- network(net, file('softmax.pt'), [outputs(probabilities)])."-'chain.npy',
       ":- network(net, file('three_rows.pt2'))."-'chain.npy',
       ":- network(net, file('tangle.pt2'))."-'tangle.npy',
       ":- network(under, file('tangle.pt2')).  :- network(net, on(under, scores(logits)))."-'tangle.npy',
       ":- network(net, layers([conv(2, 3), batch_norm, relu, flatten, dropout(0.5), linear(3)]),
                   [weights('chain.safetensors')])."-'chain.npy' ]))) :-
    with_networks(Declaration, Module, as_pytorch(Module, x, Expected)).

test(that_end_in_a_sigmoid_are_not_squashed_twice) :-
    with_networks(":- network(net, file('sigmoid.pt')).", Module,
                  ( findall([P], ( between(0, 6, I), prob(Module:lit(x(I)), P) ), Found),
                    stored('sigmoid.npy', Expected),
                    agree(Found, Expected) )).

test(that_do_not_fit_are_refused, forall(member(Declaration-Parts,
     [ "file('softmax.pt')"-["gives probabilities", "outputs(probabilities)"],
       "file('chain.pt'), [outputs(probabilities)]"-["x(0)", "not probabilities"],
       "file('sigmoid.pt')"-["1 outputs", "3 labels", "sigmoid.pt"],
       "file('training.pt')"-["training.pt", "traced in training mode"],
       "file('training.pt2')"-["training.pt2", "exported in training mode"],
       "file('tangle.pt2'), [frozen(false)]"-["tangle.pt2", "can't be trained"],
       "file('pickled.pt')"-["pickled.pt", "torch.save"],
       "file('chain.safetensors')"-["chain.safetensors", "weights(File)"],
       "file('absent.pt')"-["absent.pt", "No such file"],
       "file('counter.pt'), [weights('chain.safetensors')]"-["chain.safetensors", "linear.bias", "0.bias"],
       "layers([conv(3, 3), batch_norm, relu, flatten, relu, linear(3)]), [weights('chain.safetensors')]"
       -["chain.safetensors", "0.bias has the shape [2]", "needs [3]"] ]))) :-
    format(string(Text), ":- network(net, ~s).", [Declaration]),
    raises(with_networks(Text, Module, Module:label(x(0), _)), Parts).

test(name_the_file_and_the_row_of_a_wrong_shape, forall(member(File, ['chain.pt', 'tangle.pt2']))) :-
    format(string(Text), ":- network(net, file(~q)).  :- dataset(big, npy('inputs.npy'), [resize(5, 5)]).", [File]),
    with_networks(Text, Module, raises(Module:label(big(2), _), [File, "big(2)", "shape"])).

test(that_are_cut_are_refused, forall(member(File, ['chain.pt', 'tangle.pt2']))) :-
    with_networks("", _, ( setup_call_cleanup(open(File, update, Out), ( seek(Out, 3000, bof, _), set_end_of_stream(Out) ),
                                              close(Out)),
                           raises(network(net, file(File)), [File, "can't be loaded"]) )).

trained(Declaration, Seed, Rows) :-
    with_networks(Declaration, Module, ( learn(Module, [seed(Seed), batch(7)]), predictions(Module, x, Rows) )).

test(learn_as_the_seed_decides) :-
    maplist(trained(":- network(net, file('chain.pt'))."), [1, 1, 2], [First, Again, Other]),
    assertion(First == Again),
    assertion(\+ agree(First, Other)).

test(keep_what_they_learned, forall(member(File, ['chain.pt', 'counter.pt']))) :-
    tmp_file(model, Model),
    tmp_file(weights, Weights),
    format(string(Plain), ":- network(net, file(~q)).", [File]),
    format(string(Frozen), ":- network(net, file(~q), [frozen(true)]).", [File]),
    format(string(Weighted), ":- network(net, file(~q), [weights(~q)]).", [File, Weights]),
    with_networks(Plain, Module, ( predictions(Module, x, Before),
                                   learn(Module, []),
                                   predictions(Module, x, After),
                                   save_model(Model),
                                   save_weights(net, Weights) )),
    assertion(\+ agree(Before, After)),
    forall(member(Text-Step, [Plain-load_model(Model), Frozen-load_model(Model), Weighted-true]),
           with_networks(Text, Fresh, ( Step, predictions(Fresh, x, Loaded), assertion(agree(Loaded, After)) ))),
    maplist(delete_file, [Model, Weights]).

test(exchange_weights_with_layers) :-
    chain_layers(Layers),
    format(string(Text), ":- network(net, ~s).", [Layers]),
    with_networks(Text, Module, ( raises(save_weights(net, w), ["no weights yet"]),
                                  learn(Module, []),
                                  predictions(Module, x, Learned),
                                  save_weights(net, w),
                                  network(net, file('chain.pt'), [weights(w)]),
                                  predictions(Module, x, Found),
                                  agree(Found, Learned) )).

test(that_are_frozen_stay_as_they_are, forall(( Under = "file('chain.pt')" ; chain_layers(Under) ))) :-
    format(string(Text), ":- network(net, ~s, [frozen(true), weights('chain.safetensors')]).
                          :- network(head, on(net, layers([linear(2)]))).
                          nn(head, [X], S, [up, down]) :: side(X, S).", [Under]),
    with_networks(Text, Module,
                  ( train(Module:side(X, up), Module:example(X, _), [epochs(30), learning_rate(0.1), progress(false)]),
                    prob(Module:side(x(3), up), P),
                    assertion(P > 0.9),
                    learn(Module, []),
                    as_pytorch(Module, x, 'chain.npy') )).

test(get_new_inputs_prepared_like_a_data_set) :-
    with_networks(":- network(net, file('chain.pt')).
                   :- dataset(plain, rows(R, ( between(0, 6, I), value(x(I), [Old]), maplist(maplist([V, W]>>(W is 2 * V + 1)), Old, R) ))).
                   :- dataset(undone, npy('inputs.npy'), [normalise(1, 2), flip(horizontal)]).
                   :- dataset(same, rows(R, ( between(0, 6, I), value(plain(I), R) )), [like(undone)]).", Module,
                  ( as_pytorch(Module, same, 'chain.npy'),
                    prob(Module:label(undone(plain(2)), a), P),
                    prob(Module:label(x(2), a), Q),
                    assertion(abs(P - Q) < 1.0e-5) )).

:- end_tests(modules).

:- begin_tests(scores).

test(stand_in_for_a_network) :-
    with_networks(":- dataset(s, npy('chain.npy')).  :- network(net, scores(probabilities)).", Module,
                  ( as_pytorch(Module, s, 'chain.npy'),
                    prob(Module:lit(0.25), Lit),
                    assertion(abs(Lit - 0.25) < 1.0e-6),
                    prob(Module:label([0.67, 0.33, 0], c), \+ ( member(L, [a, b]), Module:label(s(0), L) ), Ruled),
                    assertion(( Ruled > 0, Ruled < 1.0e-9 )) )).

test(are_never_taken_for_the_other_kind, forall(member(Kind-Goal-Parts,
     [ logits-label([0.2, 0.3, 0.5], _)-["gives probabilities", "scores(probabilities)"],
       probabilities-label([2.0, -1.0, 0.0], _)-["not probabilities", "-1"],
       probabilities-label([0.9, 0.9, 0.1], _)-["not probabilities", "1.9"],
       probabilities-lit(1.5)-["not probabilities"] ]))) :-
    format(string(Text), ":- network(net, scores(~w)).", [Kind]),
    with_networks(Text, Module, raises(Module:Goal, Parts)).

:- end_tests(scores).
