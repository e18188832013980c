% Friends and smokers (Richardson and Domingos, 2006).
%
%     hunch run examples/smokers/smokers.pl
%     hunch query examples/smokers/smokers.pl 'why(smokes(bob))'
%     hunch query examples/smokers/smokers.pl 'learn_weights([]), list_rules'

:- use_module(library(hunch)).

:- unknown(smokes(person)).
:- unknown(cancer(person)).

weight(t(1.5))  :: smokes(X) ==> cancer(X).
weight(t(1.1))  :: friends(X, Y), smokes(X) ==> smokes(Y).
weight(t(-0.5)) :: smokes(_).
weight(t(-1.0)) :: cancer(_).

person(Person) :- member(Person, [anna, bob, chris, daniel, edward, frank]).

friends(X, Y) :- knows(X, Y) ; knows(Y, X).

knows(anna, bob).
knows(anna, edward).
knows(bob, chris).
knows(chris, daniel).
knows(edward, frank).

evidence(smokes(anna)).
evidence(smokes(edward)).
evidence(cancer(edward)).
evidence(smokes(daniel), false).
evidence(cancer(daniel), false).

query(smokes(_)).
query(cancer(_)).
