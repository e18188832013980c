:- module(hunch_messages,
          [ raise_at/2                  % +Formal, +Where
          ]).

/** <module> The words for hunch's errors and warnings
*/

%!  raise_at(+Formal, +Where) is det.
%
%   Where is `File:Line`. The line 0 stands for what has no place in a file.

raise_at(Formal, File:Line) :-
    ( Line =:= 0 -> true ; Context = file(File, Line, -1, 0) ),
    throw(error(Formal, Context)).

:- multifile prolog:error_message//1, prolog:message//1.

prolog:error_message(Formal) --> error(Formal).

prolog:message(error(resource_error(hunch_limit(Part, Flag, Limit, Culprit)), _)) -->
    [ 'The ~w is past its limit of ~D, mostly for '-[Part, Limit] ], culprit(Culprit),
    [ nl, 'Ask for bounds/3, train with method(best(K)), or raise the Prolog flag ~w.'-[Flag] ].
prolog:message(error(resource_error(hunch_nesting(Limit)), _)) -->
    [ 'Questions such as prob/2 are nested past their limit of ~D'-[Limit] ].
prolog:message(hunch(Message)) --> message(Message).

error(hunch_error(Message)) -->
    [ '~w'-[Message] ].
error(bad_clause(Problem, Culprit)) -->
    [ '~w: ~p'-[Problem, Culprit] ].
error(bad_probability(value, Value, Head)) -->
    [ 'The probability of ~p is ~p, which is not a number from 0 to 1'-[Head, Value] ].
error(bad_probability(sum, Total, Heads)) -->
    [ 'The probabilities of ~p add up to ~p, which is more than 1'-[Heads, Total] ].
error(misplaced_annotation(Term)) -->
    [ 'An annotation belongs in the head of a clause, and can''t be called: ~p'-[Term] ].
error(nonground_choice(Head)) -->
    [ 'A choice must be ground, and this one is reached with a free variable: ~p'-[Head] ].
error(uncertain_effect(Indicator)) -->
    [ '~q is a side effect, and here it would happen in some worlds but not in others'-[Indicator] ].
error(negative_cycle(Members)) -->
    [ 'In some world these predicates depend on their own negation, so they have no meaning:' ], culprits(Members).
error(unordered_cycle(Culprit)) -->
    [ 'The recursion of ' ], culprit(Culprit),
    [ ' comes back to the same call from inside a cut, a condition or an aggregate, so it has no meaning' ].
error(no_proof(Goal)) -->
    [ 'No world makes ~p true'-[Goal] ].
error(impossible_evidence) -->
    [ 'No world agrees with the evidence' ].
error(impossible_example(Number, Goal)) -->
    [ 'No labelling makes example ~D true: ~p'-[Number, Goal] ].
error(no_examples(_:Goal)) -->
    [ 'There are no examples, as this has no solution: ~p'-[Goal] ].
error(load_errors(File, Count)) -->
    [ '~w loaded with ~D error(s), so it gives no answers'-[File, Count] ].

culprits([]) --> [].
culprits([Culprit|Culprits]) --> [ nl, '    ' ], culprit(Culprit), culprits(Culprits).

culprit(query) --> [ 'the goal itself' ].
culprit(at(Indicator, File:Line)) --> [ '~q at ~w:~w'-[Indicator, File, Line] ].

message(interrupted(Epoch, Epochs)) -->
    [ 'Training was interrupted in epoch ~D of ~D. What it learned is kept.'-[Epoch, Epochs] ].
