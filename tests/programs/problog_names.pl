% ProbLog programs scatter their clauses, and use names that SWI-Prolog or hunch also has.
%Expected outcome:
% q(1) 0.5
% why(a) 0.2
% rule(a,b) 0.4
% rule(c,d) 1
% \+sleep(bob) 0.8
% r 0.4

member(X, [X|_]).
0.3::name(a, b).
member(X, [_|T]) :- member(X, T).
0.5::flag(1). 0.2::sleep(bob). 0.1::shell(x) <- name(a, b).
prob(a, 0.2).
P::why(X) :- prob(X, P).
q(X) :- member(X, [1, 2]), flag(X).
0.4::rule(a, b).
query(q(_)). query(shell(_)). query(why(a)).
rule(c, d).
r :- not sleep(bob), not(flag(1)).
query(rule(_, _)). query(\+ sleep(bob)). query(r).
evidence(\+ name(a, b)).
