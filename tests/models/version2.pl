% The program of two files that every release must open: version2.safetensors, a model with learned weights of rules,
% and version3.safetensors, a checkpoint from the middle of the same training.

:- network(net, layers([linear(2)])).
:- concepts(net, [left/1, high/1]).

weight(t(1.0)) :: left(X) ==> high(X).

example((left([0,1]), high([0,1]))).
example((\+ left([1,0]), \+ high([1,0]))).

learned(version2, rule_weight(_, W), W, 1.17970848).
learned(version2, prob(left([0,1]), P), P, 0.48992951).
learned(version3, rule_weight(_, W), W, 1.09914565).
learned(version3, prob(left([0,1]), P), P, 0.40845290).
