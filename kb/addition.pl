% Sums of handwritten numbers. The file that loads this declares the pictures, and the network digit_net.

:- use_module(library(hunch)).

nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).

%!  addition(+X, +Y, ?Sum) is nondet.
%
%   The pictures X and Y show two digits that add up to Sum.

addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.

%!  number_addition(+Xs, +Ys, ?Sum) is nondet.
%
%   The same for two lists of pictures, most significant digit first.

number_addition(Xs, Ys, Sum) :- numeral(Xs, 0, A), numeral(Ys, 0, B), Sum is A + B.

numeral([], Value, Value).
numeral([X|Xs], High, Value) :- digit(X, D), Higher is 10 * High + D, numeral(Xs, Higher, Value).

%!  long_addition(+Xs, +Ys, ?Sum) is nondet.
%
%   Addition with carries, whose work grows only with the length. All three lists begin with the units, and Sum has
%   one digit more than the other two.

long_addition(Xs, Ys, Sum) :- columns(Xs, Ys, 0, Sum).

columns([], [], Carry, [Carry]).
columns([X|Xs], [Y|Ys], Carry, [D|Ds]) :- column(X, Y, Carry, D, Next), columns(Xs, Ys, Next, Ds).

column(X, Y, Carry, D, Next) :- addition(X, Y, Sum), D is (Sum + Carry) mod 10, Next is (Sum + Carry) // 10.
