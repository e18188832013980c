% Digit addition as GBPGR has it. A task network guesses the sum of two pictures, a concept network reads each digit
% from the same features, and one rule joins them. The file that loads this declares the pictures.

:- use_module(library(hunch)).

:- network(features, layers([conv(16, 5), max_pool(2), relu, conv(32, 5), max_pool(2), relu, linear(128), relu])).
:- network(sum_net, on(features, layers([linear(128), relu, linear(19)]))).
:- network(digit_net, on(features, tensor(10))).

nn(sum_net, [X, Y], Sum, [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18]) :: sum(X, Y, Sum).
nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).

weight(t(10.0)) :: digit(X, A), digit(Y, B), Sum is A + B ==> sum(X, Y, Sum).

%!  corrected_sum(+X, +Y, -Sum) is det.

corrected_sum(X, Y, Sum) :- once(marginal(sum(X, Y, Sum), _, [method(mean_field)])).
