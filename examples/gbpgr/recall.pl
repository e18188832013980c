:- module(recall,
          [ recalled/6                  % +Task, +K, +Count, +Truths, +Candidates, -Found
          ]).

/** <module> Recall as Lu et al. (2016) measure it

A relationship is `triple(Subject, Predicate, Object, SubjectBox, ObjectBox)`.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences)).

%!  recalled(+Task, +K:integer, +Count:integer, +Truths:list, +Candidates:list(list), -Found:integer) is det.
%
%   Candidates has for each pair of boxes a list of `Score-Relationship`, best first. K of each pair compete for the
%   picture's Count places. Found is how many of Truths these match, each candidate matching at most one. Task is
%   `predicate` (the same boxes), `phrase` (their unions overlap by half) or `relationship` (each box does).

recalled(Task, K, Count, Truths, Candidates, Found) :-
    findall(Each, ( member(OfPair, Candidates), limit(K, member(Each, OfPair)) ), All),
    sort(1, @>=, All, Ranked),
    findall(Candidate, limit(Count, member(_-Candidate, Ranked)), Best),
    foldl(match(Task), Best, Truths, Missed),
    length(Truths, Total),
    length(Missed, Left),
    Found is Total - Left.

% A candidate takes the truth that it overlaps most.
match(Task, triple(S, P, O, A, B), Truths, Rest) :-
    Truth = triple(S, P, O, C, D),
    (   aggregate_all(max(Overlap, Truth), ( member(Truth, Truths), overlap(Task, A-B, C-D, Overlap) ), max(Most, Best)),
        Most >= 0.5
    ->  selectchk(Best, Truths, Rest)
    ;   Rest = Truths
    ).

overlap(predicate, Boxes, Boxes, 1).
overlap(phrase, A-B, C-D, Overlap) :-
    union_box(A, B, One),
    union_box(C, D, Other),
    intersection_over_union(One, Other, Overlap).
overlap(relationship, A-B, C-D, Overlap) :-
    intersection_over_union(A, C, OfSubjects),
    intersection_over_union(B, D, OfObjects),
    Overlap is min(OfSubjects, OfObjects).

union_box([L1, T1, R1, B1], [L2, T2, R2, B2], [L, T, R, B]) :-
    L is min(L1, L2), T is min(T1, T2), R is max(R1, R2), B is max(B1, B2).

intersection_over_union([L1, T1, R1, B1], [L2, T2, R2, B2], Share) :-
    Common is max(0, min(R1, R2) - max(L1, L2)) * max(0, min(B1, B2) - max(T1, T2)),
    Share is Common / ((R1 - L1) * (B1 - T1) + (R2 - L2) * (B2 - T2) - Common).
