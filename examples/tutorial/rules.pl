% Each receipt has two handwritten digits and their total. Nobody has labelled a single digit.

:- use_module(library(hunch)).

:- dataset(seen, images(pictures), [channels(1), resize(28, 28), normalise(0.9, 0.3)]).
:- dataset(shaken, images(pictures), [like(seen), shift(1)]).

:- csv_facts(receipt(shaken(left), shaken(right), total), 'receipts.csv').
:- csv_facts(held_out(seen(left), seen(right), total), 'held_out.csv').

:- network(reader, file('reader.pt')).

nn(reader, [Picture], Digit, [0,1,2,3,4,5,6,7,8,9]) :: digit(Picture, Digit).

total(Left, Right, Total) :-
    digit(Left, A),
    digit(Right, B),
    Total is A + B.

% Two files that are in no data set yet, prepared as those in training were.
new_receipt(LeftFile, RightFile, new(0), new(1)) :-
    dataset(new, images([LeftFile, RightFile]), [like(seen)]).
