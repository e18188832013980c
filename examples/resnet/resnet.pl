% The receipts of the tutorial, read by a small head on a pretrained ResNet-18. The backbone is frozen, so it sees each
% picture once, however many epochs there are. docs/models.md has the commands.

:- use_module(library(hunch)).

:- dataset(img, images(pictures), [resize(64, 64), normalise(imagenet)]).
:- csv_facts(receipt(img(left), img(right), total), 'receipts.csv').
:- csv_facts(held_out(img(left), img(right), total), 'held_out.csv').

:- network(resnet, file('resnet18.pt2')).
:- network(reader, on(resnet, layers([batch_norm, linear(128), relu, linear(10)]))).

nn(reader, [Picture], Digit, [0,1,2,3,4,5,6,7,8,9]) :: digit(Picture, Digit).

total(Left, Right, Total) :-
    digit(Left, A),
    digit(Right, B),
    Total is A + B.

learn(Share) :-
    train(total(L, R, T), receipt(L, R, T), [epochs(20), seed(1)]),
    accuracy(total(L, R, T), T, held_out(L, R, T), Share).
