:- module(hunch_outcomes,
          [ named_outcome/2,            % +Term, -Outcome
            leading_head/2,             % +Term, -Head
            predicted_index/3,          % +Id, +Variables, -Index
            shown_probability/4,        % +Id, +Variables, +Index, -Probability
            shown_probabilities/3,      % +Id, +Variables, -Probabilities
            outcome_change/2            % +Outcome, -Change
          ]).

/** <module> Outcomes as people name them, and how they differ from the predictions

An outcome is `outcome(Id, Variables, Index)`, as in an assignment.
*/

:- use_module('../choice').
:- use_module('../core', [current_program/1]).
:- use_module('../model', [in_program/2]).
:- use_module('../syntax', [negative_head/2]).
:- autoload('../gabl/ctc', [plain_word/3, word_probability/4]).
:- autoload('../markov/inference', [atom_marginal/3, predicted_truth/3]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- autoload(library(prolog_code), [comma_list/2]).

%!  named_outcome(+Term, -Outcome) is nondet.
%
%   The inverse of outcome_term/4. Several clauses may have the same outcome.

named_outcome(Term, outcome(Id, Variables, Index)) :-
    leading_head(Term, Head),
    program_predicate(Module:Head),
    clause(Module:Head, Body),
    comma_list(Body, Goals),
    once(append(Guards, [Last], Goals)),
    subsumes_term(hunch_choice:_, Last),
    Last = _:Choice,
    Choice =.. [_, Id, Variables, _],
    once(hunch_choice:declared(Id, Variables, Spec, _)),
    spec_index(Spec, Id, Variables, Term, Index),
    (   ( ground(Variables) ; Spec = alternatives(_, _, _) )
    ->  true
    ;   comma_list(Inputs, Guards),             % the body of a neural clause may be what finds its inputs
        call(Module:Inputs)
    ).

%!  leading_head(+Term, -Head) is nondet.
%
%   Head is of a clause that an outcome written as Term may belong to.

leading_head(Term, Head) :-
    (   \+ callable(Term)
    ->  fail
    ;   ( Term = (First :- _) ; Term = (First ; _) )
    ->  leading_head(First, Head)
    ;   Term = (\+ Inner)
    ->  leading_head(Inner, Positive),
        ( Head = Positive ; negative_head(Positive, Head) )
    ;   Head = Term
    ).

program_predicate(Module:Head) :-
    current_program(Program),
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ predicate_property(Module:Head, system),
    predicate_property(Module:Head, number_of_clauses(_)),
    in_program(Program, Module).

spec_index(labels(head(_, _, Kind, _), Labels, Label, Term), _, _, Term, Index) :-
    (   Kind == ctc
    ->  is_list(Label),
        forall(member(Symbol, Label), arg(_, Labels, Symbol)),
        Index = Label
    ;   arg(Index, Labels, Label)
    ).
spec_index(neural_fact(_, Head), _, _, Term, Index) :-
    nth1(Index, [Head, \+ Head], Term).
spec_index(alternatives(_, Alternatives, _), Id, Variables, Term, Index) :-
    nth1(Index, [none|Alternatives], _),
    outcome_term(Id, Variables, Index, Own),
    Own = Term.

%!  predicted_index(+Id, +Variables, -Index) is det.
%
%   The outcome that a plain call sees.

predicted_index(among(Id, Words), Inputs, Index) :-
    !,
    plain_word(Id, Inputs, Word),
    ( nth1(Found, Words, Word) -> Index = Found ; length([_|Words], Index) ).
predicted_index(Id, Variables, Index) :-
    choice_spec(Id, Variables, Spec, _),
    (   Spec = labels(head(_, _, ctc, _), _, _, _)
    ->  plain_word(Id, Variables, Index)
    ;   Spec = alternatives(unknown(Module), [_-Atom], _)
    ->  ( predicted_truth(Module, Atom, true) -> Index = 1 ; Index = 2 )
    ;   outcome_probabilities(Id, Variables, Probabilities),
        likeliest(Probabilities, Index, _)
    ).

%!  shown_probability(+Id, +Variables, +Index, -Probability:float) is det.
%!  shown_probabilities(+Id, +Variables, -Probabilities:list(float)) is det.
%
%   An unknown atom shows its marginal, as the coin that stands for it says nothing.

shown_probability(Id, Variables, Index, Probability) :-
    (   is_list(Index)
    ->  word_probability(Id, Variables, Index, Probability)
    ;   shown_probabilities(Id, Variables, Probabilities),
        nth1(Index, Probabilities, Probability)
    ).

shown_probabilities(Id, Variables, Probabilities) :-
    choice_spec(Id, Variables, Spec, _),
    (   Spec = alternatives(unknown(Module), [_-Atom], _)
    ->  once(atom_marginal(Module:Atom, True, [])),
        False is 1 - True,
        Probabilities = [True, False]
    ;   outcome_probabilities(Id, Variables, Probabilities)
    ).

%!  outcome_change(+Outcome, -Change) is semidet.
%
%   Change is as why_not/2 gives it. Fails if Outcome is the predicted one.

outcome_change(outcome(Id, Variables, Index), change(Prediction, Confidence, Outcome, Probability)) :-
    predicted_index(Id, Variables, Predicted),
    Predicted \== Index,
    (   Id = among(Reader, _)
    ->  predicted_index(Reader, Variables, Word),
        described(Reader, Variables, Word, Prediction, Confidence)
    ;   described(Id, Variables, Predicted, Prediction, Confidence)
    ),
    described(Id, Variables, Index, Outcome, Probability).

described(Id, Variables, Index, Term, Probability) :-
    outcome_term(Id, Variables, Index, Term),
    shown_probability(Id, Variables, Index, Probability).
