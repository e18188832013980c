:- use_module(library(hunch)).
:- use_module(support).

program(Networks, Text) :-
    source_path('examples/addition/data', Data),
    format(string(Text),
           ":- dataset(img, idx('~w/images-idx3-ubyte.gz')).
            :- dataset(lab, idx('~w/labels-idx1-ubyte.gz')).
            ~s
            nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).
            nn(order_net, [X, Y]) :: less(X, Y).
            labelled(Low, High, img(I), D) :- between(Low, High, I), value(lab(I), D).
            ordered(Low, High, X, Y, Truth) :-
                between(Low, High, I), J is I + 1, labelled(I, I, X, A), labelled(J, J, Y, B),
                ( A < B -> Truth = true ; Truth = false ).
            order(X, Y, true) :- less(X, Y).
            order(X, Y, false) :- \\+ less(X, Y).", [Data, Data, Networks]).

shared(Text) :-
    program(":- network(digit_net, on(features, layers([linear(10)]))).
             :- network(order_net, on(features, tensor(1))).
             :- network(features, layers([linear(64), relu])).", Text).

:- begin_tests(backbones).

test(heads_train_one_backbone_and_are_saved) :-
    shared(Text),
    in_scratch(
        ( with_program(Text, M,
                       ( train(M:order(X, Y, T), M:ordered(0, 3999, X, Y, T),
                               [labelled(M:digit(Z, D), M:labelled(0, 3999, Z, D)), progress(false)]),
                         accuracy(M:digit(Z, D), D, M:labelled(4000, 4999, Z, D), Digits),
                         accuracy(M:order(X, Y, T), T, M:ordered(4000, 4998, X, Y, T), Orders),
                         prob(M:less(img(1), img(2)), Saved),
                         save_model(model)
                       )),
          with_program(Text, N, ( load_model(model), prob(N:less(img(1), img(2)), Loaded) ))
        )),
    assertion(Digits > 0.88),
    assertion(Orders > 0.85),
    assertion(abs(Saved - Loaded) < 1.0e-5).

test(training_one_head_reaches_the_other) :-
    shared(Text),
    with_program(Text, M, ( train(M:order(X, Y, T), M:ordered(0, 99, X, Y, T), [progress(false)]),
                            prob(M:less(img(1), img(2)), Before),
                            train(M:digit(Z, D), M:labelled(0, 99, Z, D), [progress(false)]),
                            prob(M:less(img(1), img(2)), After)
                          )),
    assertion(Before =\= After).

test(bad_backbone, forall(member(Networks-Parts,
        [ ":- network(digit_net, on(nothing, lenet(10)))." - ["digit_net", "backbone nothing", "not declared"],
          ":- network(digit_net, on(a, lenet(10))). :- network(a, on(digit_net, lenet(10)))." - ["its own backbone"],
          ":- network(digit_net, on(a, lenet(10))). :- network(a, layers([linear(5)]))." - ["digit_net", "[5]"]
        ]))) :-
    program(Networks, Text),
    with_program(Text, M, raises(M:digit(img(0), _), Parts)).

:- end_tests(backbones).
