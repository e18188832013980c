% The abductive clauses of GABL, to use with train/3's option revise(Goal), or to copy and change.
% In each, Reads is a predicate such as reads/2 that reads the word of an input, and KB is a ground knowledge base.

:- use_module(library(hunch)).

:- meta_predicate
    candidate(2, :, +, +, +, -, -),
    most_confident(2, :, +, +, +, -),
    only_nearest(2, :, +, +, +, -),
    confident(2, +, +, -).

%!  candidate(:Reads, :KB, +Limit, +Threshold, +X, -Word, -Confidence) is nondet.
%
%   The paper's clause (1). Word is an entry at most Limit edits from what was read, with at least this confidence.

candidate(Reads, KB, Limit, Threshold, X, Word, Confidence) :-
    call(Reads, X, Seen),
    between(0, Limit, D),
    distance(KB, Seen, Word, D),
    confidence(Reads, X, Word, Confidence),
    Confidence > 0,
    Confidence >= Threshold.

confidence(Module:Reads, X, Word, Confidence) :-
    Reads =.. Parts,
    append(Parts, [X, Word], All),
    Goal =.. All,
    prob(Module:Goal, Confidence).

%!  most_confident(:Reads, :KB, +Limit, +Threshold, +X, -Word) is semidet.

most_confident(Reads, KB, Limit, Threshold, X, Word) :-
    aggregate_all(max(Confidence, Each), candidate(Reads, KB, Limit, Threshold, X, Each, Confidence), max(_, Word)).

%!  only_nearest(:Reads, :KB, +Limit, +Metric:oneof([edit, hamming]), +X, -Word) is semidet.
%
%   Abduction without confidence. If several entries are nearest, the example is rejected.

only_nearest(Reads, KB, Limit, Metric, X, Word) :-
    call(Reads, X, Seen),
    between(0, Limit, D),
    findall(Entry, distance(KB, Seen, Entry, D, [metric(Metric)]), Nearest),
    Nearest \== [],
    !,
    Nearest = [Word].

%!  confident(:Reads, +Threshold, +X, -Word) is semidet.
%
%   Self-training, for comparison: what was read, if the model is sure enough of it.

confident(Reads, Threshold, X, Word) :-
    call(Reads, X, Word),
    confidence(Reads, X, Word, Confidence),
    Confidence >= Threshold.
