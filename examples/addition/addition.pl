% Learn to read digits from the sums of pairs alone, on a sample of MNIST.
%
%     hunch train addition.pl 'addition(X, Y, S)' 'training_pair(X, Y, S)' --epochs 10
%     hunch addition.pl --model addition.safetensors

:- use_module(library(hunch)).

:- dataset(img, idx('data/images-idx3-ubyte.gz')).
:- dataset(lab, idx('data/labels-idx1-ubyte.gz')).
:- network(digit_net, lenet(10)).

nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).

addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.

% The first 4,000 pictures are for training, and the last 1,000 are held out.
training_pair(X, Y, Sum) :- between(0, 1999, N), pair(N, X, Y, Sum).
test_pair(X, Y, Sum) :- between(2000, 2499, N), pair(N, X, Y, Sum).

pair(N, img(I), img(J), Sum) :-
    I is 2 * N, J is I + 1,
    value(lab(I), A), value(lab(J), B), Sum is A + B.
