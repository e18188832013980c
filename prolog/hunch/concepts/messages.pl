:- module(hunch_concepts_messages, []).

/** <module> The words for the errors of concepts and their rules
*/

:- multifile prolog:error_message//1.

prolog:error_message(concept(Problem)) -->
    { copy_term_nat(Problem, Named),
      numbervars(Named, 0, _),
      problem(Named, Format, Arguments)
    },
    [ Format-Arguments ].

problem(taken(Indicator), '~q is defined already, so it can''t be a concept', [Indicator]).
problem(late(Indicator, File:Line), 'Declare the concept ~q before the rule at ~w:~w, which names it',
        [Indicator, File, Line]).
problem(undeclared(Indicator), 'This rule names ~q, which is neither a concept of any network nor defined', [Indicator]).
problem(untaught(Indicator, Network),
        'This rule names the concept ~q, which network ~q has not been trained on. Train it, or load a model that was.',
        [Indicator, Network]).
problem(quantifier(Formula), 'A rule whose variables range over inputs can''t have exists/2: ~p', [Formula]).
problem(nested(Goal), 'In a rule whose variables range over inputs, each input must be a variable: ~p', [Goal]).
problem(uncertain(Goal),
        'A rule whose variables range over inputs takes concepts, neural predicates and certain goals, and not ~p',
        [Goal]).
problem(unbound(Goal), 'No label or earlier condition binds the variables of ~p', [Goal]).
problem(weight(Annotation), 'The weight of this rule may vary with its labels, but not with its inputs: ~p', [Annotation]).
problem(too_many(Limit), 'With this rule, the rules over concepts are past their limit of ~D clauses', [Limit]).
problem(tied_twice(Network), 'The concepts of network ~q have the names of the labels of two predicates', [Network]).
problem(tied_in_part(Network),
        'The concepts of network ~q exclude each other, so they must have the names of all these labels or of none',
        [Network]).
problem(no_classes, 'No rule defines a class by concepts, as `tawny(X), striped(X) ==> tiger(X)` does', []).
problem(coupled,
        'Rules over inputs share atoms with the Markov network, so it has no answer apart from a goal. \c
         Ask marginal/3 or prob/2 about an atom, or give each variable of those rules a type.', []).
