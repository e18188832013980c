% One small task for each kind of state that training has, apart from variational EM.

:- include(rows).

:- network(trunk, layers([linear(6), tanh])).
:- network(kind_net, on(trunk, layers([linear(3)]))).
:- network(rare_net, layers([linear(1)])).
:- network(letter_net, layers([linear(5), tanh, linear(3)])).
:- network(dropout_net, layers([linear(8), tanh, dropout(0.3), linear(3)])).
:- network(norm_net, layers([linear(8), batch_norm, tanh, linear(3)])).
:- network(ice, layers([linear(300), tanh, linear(33)]), [frozen(true)]).
:- network(ice_net, on(ice, layers([linear(3)]))).
:- ground_kb(word/1).

nn(kind_net, [X], C, [a,b,c]) :: kind(X, C).
nn(rare_net, [X]) :: rare(X).
nn(letter_net, [X], C, [a,b,c]) :: letter(X, C).
nn(dropout_net, [X], C, [a,b,c]) :: dropped(X, C).
nn(norm_net, [X], C, [a,b,c]) :: normed(X, C).
nn(ice_net, [X], C, [a,b,c]) :: iced(X, C).
t(_)::honest.
t(_)::die(a); t(_)::die(b); t(_)::die(c).

word([a,b]). word([b,c]). word([c,a]).

said(X, C) :- honest, kind(X, C).
said(_, C) :- \+ honest, die(C).
spelled(Xs) :- maplist(letter, Xs, Word), word(Word).

row(Low, High, x(N), C) :- between(Low, High, N), class(N, C).
pair([x(N), x(M)]) :- between(0, 63, N), M is N + 1.

% Most shards have no use for rare_net.
report(Goal) :- row(0, 63, X, C), ( X = x(N), N mod 20 =:= 0 -> Goal = rare(X) ; Goal = said(X, C) ).

% It rejects some examples, and depends on the model.
nearest([X, Y], [A, B]) :- X = x(N), N mod 5 > 0, letter(X, A), word([A, B]), letter(Y, _).

% Wrong labels make the best model an early one.
misled(X, C) :- row(64, 119, X, Right), ( X = x(N), N mod 3 =:= 0 -> C = Right ; C = a ).

task(mixed, Goal, report(Goal), []).
task(sampled, said(X, C), row(0, 63, X, C), [sample(30), labelled(kind(Y, D), row(64, 69, Y, D)), method(best(2))]).
task(probabilities, die(C), member(C, [a,a,b,a,c,b,a]), []).
task(lexicon, spelled(Xs), pair(Xs), [method(abduce)]).
task(revised, maplist(letter, Xs, Word), pair(Xs), [revise(nearest(Xs, Word))]).
task(validated, kind(X, C), row(0, 63, X, C), [validation(kind(Y, D), D, misled(Y, D)), epochs(5), learning_rate(0.004)]).
task(frozen, iced(X, C), row(0, 63, X, C), [batch(3), validation(iced(Y, D), D, row(50, 119, Y, D))]).
task(dropout, dropped(X, C), row(0, 63, X, C), []).
task(batch_norm, normed(X, C), row(0, 63, X, C), []).

figure(P) :-
    between(100, 102, N),
    member(Goal, [kind(x(N), a), rare(x(N)), letter(x(N), b), honest, die(a)]),
    prob(Goal, P).
