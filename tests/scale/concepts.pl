% Variational EM, with learned weights, hidden labels and balancing.

:- include(rows).

:- network(kind_net, layers([linear(5), tanh, linear(3)])).
:- network(trait_net, layers([linear(2)])).
:- concepts(trait_net, [p/1, q/1]).

nn(kind_net, [X], C, [a,b,c]) :: kind(X, C).
weight(t(1.0)) :: p(X) ==> kind(X, a).
weight(t(0.5)) :: q(X) ==> kind(X, b).

not_c(X) :- kind(X, C), C \== c.

example(Goal) :-
    between(0, 63, N),
    class(N, C),
    (   N mod 10 =:= 0, C \== c
    ->  Goal = not_c(x(N))
    ;   N mod 4 =:= 0, C == a
    ->  Goal = (kind(x(N), C), p(x(N)))
    ;   Goal = kind(x(N), C)
    ).

task(vem, Goal, example(Goal), [method(vem), balance(true), validation(kind(x(N), C), C, ( between(64, 119, N), class(N, C) ))]).

figure(W) :- rule_weight(_, W).
figure(P) :- between(100, 102, N), member(Goal, [kind(x(N), a), p(x(N)), q(x(N))]), prob(Goal, P).
