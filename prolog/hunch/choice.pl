:- module(hunch_choice,
          [ choice_spec/4,              % +Id, +Variables, -Spec, -Where
            choice_source/3,            % +Spec, +Where, -Source
            outcome_probabilities/3,    % +Id, +Variables, -Probabilities
            outcome_term/4,             % +Id, +Variables, +Index, -Term
            expect_readings/0,
            readings_expected/0,
            likeliest/3                 % +Probabilities, -Index, -Probability
          ]).

/** <module> What a choice is, and what a plain call sees of it

A choice is known by the `Id` of its clause and the values of that clause's `Variables`. For a neural predicate these
are its inputs. Its outcomes are numbered from 1, in the order of its heads or labels; one more stands for "none of
the heads". A clause's `Spec` is one of:

  - alternatives(Kind, [Annotation-Head, ...], Body), where Kind is `fixed`, learnable(Text), unknown(Module), or
    weighted(Text, Key, Expression) for a rule that defines a class
  - labels(NetworkHead, labels(Label, ...), Output, Head)
  - neural_fact(NetworkHead, Head)

Under CTC the outcomes are words, and each stands in place of its number. See gabl/ctc.pl.
*/

:- set_prolog_flag(optimise, true).

:- use_module(core).
:- use_module(messages).
:- use_module(fixed, [fixed_outcome/3, fixed_spec/4]).
:- autoload('markov/inference', [predicted_truth/3]).
:- autoload('markov/weights', [weight_probabilities/3]).
:- autoload('gabl/ctc', [plain_word/3, read_as/6, word_probability/4]).
:- autoload(leaves, [escaped_outcome/4, must_be_replayed/1]).
:- autoload(library(apply), [include/3, maplist/2, maplist/3]).
:- autoload(library(lists), [append/3, max_list/2, member/2, nth0/3, nth1/3, sum_list/2]).
:- autoload(library(pairs), [pairs_values/2]).

%!  declared(?Id, ?Variables, ?Spec, ?Where) is nondet.
%!  declared_in(?Id, ?Module) is nondet.

:- multifile declared/4, declared_in/2.
:- dynamic declared/4, declared_in/2.

:- public outcome/3, label/3, sequence/3, learnable/3, initial_probabilities/4.

%!  outcome(+Id, +Variables, ?Index) is semidet.
%
%   The last goal of an annotated clause, as a plain call runs it. Grounding translates this goal away, except in
%   code that it could not see into, and such a call is handed back to it.

outcome(Id, Variables, Index) :-
    (   fixed_outcome(Id, Variables, Fixed)
    ->  Index = Fixed
    ;   nb_current(hunch_context, Context),
        compound(Context)
    ->  escaped_outcome(Context, Id, Variables, Index)
    ;   choice_spec(Id, Variables, Spec, Where),
        (   Spec = labels(Head, _, _, _)
        ->  current_program(Program),
            predicted_outcome(Program, Head, Variables, Index)
        ;   Spec = alternatives(unknown(Module), [_-Atom], _)
        ->  predicted_truth(Module, Atom, true)
        ;   spec_probabilities(Spec, Variables, Where, Probabilities),
            likeliest(Probabilities, Index, _)
        )
    ).

%!  label(+Id, +Inputs, ?Label) is semidet.

label(Id, Inputs, Label) :-
    outcome(Id, Inputs, Index),
    declared(Id, _, labels(_, Labels, _, _), _),
    !,
    arg(Index, Labels, Label).

%!  sequence(+Id, +Inputs, ?Word) is semidet.
%
%   A plain call reads the likeliest label of each frame.

sequence(Id, Inputs, Word) :-
    (   nb_current(hunch_context, Context),
        compound(Context)
    ->  must_be_replayed(Context),
        read_as(Context, Id, Inputs, Word, [], _)
    ;   plain_word(Id, Inputs, Word)
    ).

%!  expect_readings is det.
%!  readings_expected is semidet.
%
%   Until there is a ground knowledge base or a CTC predicate, no goal pays for the test whether it reads a word.

expect_readings :-
    set_flag(hunch_readings, 1).

readings_expected :-
    get_flag(hunch_readings, 1).

%!  choice_spec(+Id, +Variables, -Spec, -Where) is det.
%
%   Raises an error unless the choice is ground. Variables that only its body has may stay free, as under `\+`.

choice_spec(among(Id, Words), Inputs, alternatives(fixed, Alternatives, true), Where) :-
    !,
    choice_spec(Id, Inputs, labels(_, _, Word, Head), Where),
    findall(P-Head, ( member(Word, Words), word_probability(Id, Inputs, Word, P) ), Alternatives).
choice_spec(Id, Variables, Spec, Where) :-
    fixed_spec(Id, Variables, Certain, Place),
    !,
    Spec-Where = Certain-Place.
choice_spec(Id, Variables, Spec, Where) :-
    declared(Id, Variables, Spec, Where),
    !,
    (   (   ground(Variables)
        ;   Spec = alternatives(_, Alternatives, _),
            \+ ( member(Annotation-Head, Alternatives), \+ is_ground_alternative(Annotation, Head) )
        )
    ->  true
    ;   spec_head(Spec, Head),
        raise_at(nonground_choice(Head), Where)
    ).

is_ground_alternative(Annotation, Head) :-
    (   learnable(Annotation, _, Instance)
    ->  ground(Instance-Head)
    ;   ground(Annotation-Head)
    ).

spec_head(labels(_, _, _, Head), Head).
spec_head(neural_fact(_, Head), Head).
spec_head(alternatives(_, Alternatives, _), Head) :-
    pairs_values(Alternatives, Heads),
    disjunction(Heads, Head).

disjunction([Head], Head) :- !.
disjunction([Head|Heads], (Head ; Rest)) :- disjunction(Heads, Rest).

%!  learnable(@Annotation, -Initial, -Instance:list) is semidet.
%
%   `t(Initial)`, or `t(Initial, X, ...)` for a probability of its own for each value of `X, ...`.

learnable(Annotation, Initial, Instance) :-
    compound(Annotation),
    compound_name_arguments(Annotation, t, [Initial|Instance]).

%!  choice_source(+Spec, +Where, -Source) is det.
%
%   Source is fixed(Probabilities), learnable(Clause, Instance, Initial, LearnableOutcomes) or neural(NetworkHead).

choice_source(labels(Head, _, _, _), _, neural(Head)).
choice_source(neural_fact(Head, _), _, neural(Head)).
choice_source(alternatives(Kind, Alternatives, _), Where, Source) :-
    initial_probabilities(Alternatives, Where, Probabilities, Learnable),
    (   Kind = learnable(Text)
    ->  findall(Arguments, ( member(Annotation-_, Alternatives), learnable(Annotation, _, Arguments) ), [First|_]),
        format(atom(Instance), '~k', [First]),
        Source = learnable(Text, Instance, Probabilities, Learnable)
    ;   Kind = weighted(_, _, _)
    ->  weight_probabilities(Kind, Where, Odds),
        Source = fixed(Odds)
    ;   Source = fixed(Probabilities)
    ).

%!  initial_probabilities(+Alternatives, +Where, -Probabilities:list(float), -Learnable:list(integer)) is det.
%
%   Learnable heads share what the fixed ones leave. "None of the heads" is an outcome if the given numbers leave it
%   some mass, or if a lone learnable head needs something to compete with. Learnable counts outcomes from 0.

initial_probabilities(Alternatives, Where, Probabilities, Learnable) :-
    maplist(given_probability(Where), Alternatives, Given),
    include(number, Given, Numbers),
    sum_list(Numbers, Total),
    (   Total =< 1 + 1.0e-9
    ->  Rest is max(0.0, 1.0 - Total)
    ;   spec_head(alternatives(_, Alternatives, _), Heads),
        raise_at(bad_probability(sum, Total, Heads), Where)
    ),
    length(Given, Count),
    findall(Index, ( nth0(Index, Alternatives, Annotation-_), learnable(Annotation, _, _) ), Learned),
    include(var, Given, Open),
    (   (   Learned = [_]
        ;   Open == [],
            Rest > (Count - 1) * epsilon        % less is the rounding error of the sum
        )
    ->  append(Given, [None], Probabilities),
        share([None|Open], Rest),
        (   Learned == []
        ->  Learnable = []
        ;   Learnable = [Count|Learned]
        )
    ;   share(Open, Rest),
        Probabilities = Given,
        Learnable = Learned
    ).

share(Shares, Mass) :-
    length(Shares, Count),
    maplist(equal_share(Mass, Count), Shares).

equal_share(Mass, Count, Share) :-
    Share is Mass / Count.

given_probability(Where, Annotation-Head, Probability) :-
    (   learnable(Annotation, Expression, _)
    ->  true
    ;   Expression = Annotation
    ),
    (   var(Expression)
    ->  true
    ;   catch(Value is float(Expression), error(_, _), Value = Expression),
        (   number(Value), Value >= 0, Value =< 1
        ->  Probability = Value
        ;   raise_at(bad_probability(value, Value, Head), Where)
        )
    ).

%!  outcome_probabilities(+Id, +Variables, -Probabilities:list(float)) is det.

outcome_probabilities(Id, Variables, Probabilities) :-
    choice_spec(Id, Variables, Spec, Where),
    spec_probabilities(Spec, Variables, Where, Probabilities).

spec_probabilities(Spec, Variables, Where, Probabilities) :-
    choice_source(Spec, Where, Source),
    current_program(Program),
    (   Source = fixed(Probabilities)
    ->  true
    ;   Source = neural(Head)
    ->  predicted_probabilities(Program, Head, Variables, Probabilities)
    ;   learned_probabilities(Program, Source, Probabilities)
    ).

%!  likeliest(+Probabilities, ?Index, -Probability) is semidet.
%
%   The first outcome wins a tie.

likeliest(Probabilities, Index, Probability) :-
    max_list(Probabilities, Probability),
    once(nth1(First, Probabilities, Probability)),
    Index = First.

%!  outcome_term(+Id, +Variables, +Index, -Term) is det.
%
%   How an outcome is shown: as its head, or `(Head :- Body)` for a rule, or `\+ Heads` for none of the heads.

outcome_term(Id, Variables, Index, Term) :-
    ( Id = among(_, _) -> choice_spec(Id, Variables, Spec, _) ; once(declared(Id, Variables, Spec, _)) ),
    spec_outcome(Spec, Index, Term).

spec_outcome(labels(head(_, _, Kind, _), Labels, Label, Head), Index, Head) :-
    ( Kind == ctc -> Label = Index ; arg(Index, Labels, Label) ).
spec_outcome(neural_fact(Network, Head), Index, Term) :-
    spec_outcome(alternatives(fixed, [Network-Head], true), Index, Term).
spec_outcome(alternatives(Kind, Alternatives, Body), Index, Term) :-
    (   nth1(Index, Alternatives, _-Head)
    ->  Term = Clause
    ;   spec_head(alternatives(Kind, Alternatives, Body), Head),
        Term = (\+ Clause)
    ),
    (   Body == true
    ->  Clause = Head
    ;   Clause = (Head :- Body)
    ).
