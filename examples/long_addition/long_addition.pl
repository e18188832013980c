% Learn to read digits from the sums of long numbers alone, exactly, by addition with carries.
%
%     hunch query long_addition.pl "run('FOLDER', 15, Accuracy)"
%
% FOLDER holds MNIST's four IDX files, and 15 is the number of digits in each number.

:- consult('../../kb/addition').

:- network(digit_net, layers([ conv(32, 5), max_pool(2), relu, conv(64, 5), max_pool(2), relu,
                               linear(256), batch_norm, relu, dropout(0.2), linear(10) ])).

run(Folder, Digits, Accuracy) :-
    load_mnist(Folder, train, img, lab, [shift(2), rotate(12), scale(0.12)]),
    load_mnist(Folder, t10k, test_img, test_lab, []),
    learn(Digits, img-lab, 0-59999, 20),
    test(Digits, test_img-test_lab, 0-9999, Accuracy).

load_mnist(Folder, Part, Pictures, Labels, Distortion) :-
    format(atom(PictureFile), '~w/~w-images-idx3-ubyte.gz', [Folder, Part]),
    format(atom(LabelFile), '~w/~w-labels-idx1-ubyte.gz', [Folder, Part]),
    dataset(Pictures, idx(PictureFile), Distortion),
    dataset(Labels, idx(LabelFile)).

% Each picture is in one example, and a step sees about 128 of them.
learn(Digits, Sets, Low-High, Epochs) :-
    numlist(Low, High, Rows),
    Batch is max(1, 64 // Digits),
    train(long_addition(Xs, Ys, Sum), example(Digits, Sets, Rows, Xs, Ys, Sum), [epochs(Epochs), batch(Batch), seed(1)]).

% The test pictures make few long sums, so they are dealt twenty times.
test(Digits, Sets, Low-High, Accuracy) :-
    numlist(Low, High, Rows),
    set_random(seed(1)),
    accuracy(long_addition(Xs, Ys, Sum), Sum,
             ( between(1, 20, _), random_permutation(Rows, Dealt), example(Digits, Sets, Dealt, Xs, Ys, Sum) ),
             Accuracy).

example(Digits, Sets, Rows, Xs, Ys, Sum) :-
    length(Left, Digits),
    length(Right, Digits),
    append(Left, Others, Rows),
    append(Right, Rest, Others),
    (   numeral_of(Left, Sets, Xs, A),
        numeral_of(Right, Sets, Ys, B),
        Total is A + B,
        foldl(last_digit, [_|Xs], Sum, Total, 0)
    ;   example(Digits, Sets, Rest, Xs, Ys, Sum)
    ).

numeral_of([], _, [], 0).
numeral_of([Row|Rows], Pictures-Labels, [Picture|Higher], Value) :-
    Picture =.. [Pictures, Row],
    Label =.. [Labels, Row],
    value(Label, Units),
    numeral_of(Rows, Pictures-Labels, Higher, Tens),
    Value is 10 * Tens + Units.

last_digit(_, Digit, Number, Rest) :-
    divmod(Number, 10, Rest, Digit).
