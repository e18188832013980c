% Handwritten formulas of single digits and the four operations. The file that loads this declares symbol_net.

:- use_module(library(hunch)).

nn(symbol_net, [X], S, [0,1,2,3,4,5,6,7,8,9,+,-,*,/]) :: symbol(X, S).

%!  formula(+Pictures:list, ?Value:rational) is nondet.

formula(Pictures, Value) :- phrase(expression(Value), Pictures).

expression(Value) --> term(First), terms(First, Value).

terms(Value, Value) --> [].
terms(Left, Value) --> read_as(+), term(Right), { Sum is Left + Right }, terms(Sum, Value).
terms(Left, Value) --> read_as(-), term(Right), { Difference is Left - Right }, terms(Difference, Value).

term(Value) --> numeral(First), factors(First, Value).

factors(Value, Value) --> [].
factors(Left, Value) --> read_as(*), numeral(Right), { Product is Left * Right }, factors(Product, Value).
factors(Left, Value) --> read_as(/), numeral(Right), { Right > 0, Ratio is Left rdiv Right }, factors(Ratio, Value).

numeral(Digit) --> read_as(Digit), { integer(Digit) }.

read_as(Symbol) --> [Picture], { symbol(Picture, Symbol) }.
