:- module(hunch_leaves,
          [ choose/4,                   % +Context, +Id, +Variables, -Formulas
            escaped_outcome/4,          % +Context, +Id, +Variables, ?Index
            must_be_replayed/1,         % +Context
            variable_choice/3,          % +Context, +Variable, -Choice
            row_free/2,                 % +Context, @Term
            unrepeatable/1,             % +Context
            effect/4                    % +Context, +Conditions, +Indicator, +Where
          ]).

/** <module> The leaves of translated code: choices, and guards around plain goals

The memo holds `choice(Id, Variables)` with the formula of each outcome, and `variable(Number)` with the choice that a
variable of the ground program stands for. The keys `volatile` and `effect` say that the session can't be reused.
*/

:- set_prolog_flag(optimise, true).

:- use_module(core).
:- use_module(context).
:- use_module(choice).
:- autoload(library(apply), [exclude/3, foldl/5]).
:- autoload(library(lists), [nth1/3]).

%!  choose(+Context, +Id, +Variables, -Formulas:compound) is det.
%
%   The Nth argument of Formulas says that the choice has its Nth outcome.

choose(Context, Id, Variables0, Formulas) :-
    Context = context(Grounding, Memo, Kind, _, _),
    (   ground(Variables0)
    ->  Variables = Variables0
    ;   copy_term_nat(Variables0, Variables)
    ),
    (   trie_lookup(Memo, choice(Id, Variables), Formulas)
    ->  true
    ;   (   Kind == world
        ->  world_formulas(Memo, Id, Variables, List)
        ;   new_choice(Context, Id, Variables, List)
        ),
        Formulas =.. [formulas|List],
        trie_insert(Memo, choice(Id, Variables), Formulas)
    ),
    (   Kind == world,
        trie_lookup(Memo, reads, Log),          % proof.pl wants to know what a goal reads
        Log \== none
    ->  trie_update(Log, Id-Variables, true)
    ;   functor(Formulas, _, Outcomes),
        spend_here(Grounding, Outcomes)
    ).

% In one world, a choice has the outcome that the memo gives it, or else its likeliest.
world_formulas(Memo, Id, Variables, Formulas) :-
    outcome_probabilities(Id, Variables, Probabilities),
    (   trie_lookup(Memo, outcome(Id, Variables), Outcome)
    ->  true
    ;   likeliest(Probabilities, Outcome, _)
    ),
    findall(Formula, ( nth1(Index, Probabilities, _), ( Index =:= Outcome -> Formula = 0 ; Formula = 1 ) ), Formulas).

new_choice(Context, Id, Variables, Formulas) :-
    Context = context(Grounding, Memo, _, _, _),
    choice_spec(Id, Variables, Spec, Where),
    choice_source(Spec, Where, Source),
    current_program(Program),
    (   Source = neural(Head)
    ->  add_neural_choice(Grounding, Program, Head, Variables, Variable, Formulas)
    ;   Source = fixed(Probabilities)
    ->  exclude(==(0.0), Probabilities, Possible),
        (   Possible = [_]
        ->  Literals = [0]
        ;   add_fixed_choice(Grounding, Possible, Variable, Literals)
        ),
        foldl(outcome_formula, Probabilities, Formulas, Literals, [])
    ;   (   arg(2, Source, '[]')
        ->  true
        ;   row_free(Context, Variables)        % the instance is known by its text
        ),
        add_learnable_choice(Grounding, Program, Source, Variable, Formulas)
    ),
    (   var(Variable)
    ->  true
    ;   trie_insert(Memo, variable(Variable), choice(Id, Variables, Formulas))
    ).

outcome_formula(Probability, Formula, Literals0, Literals) :-
    (   Probability =:= 0
    ->  Formula = 1,
        Literals = Literals0
    ;   Literals0 = [Formula|Literals]
    ).

%!  variable_choice(+Context, +Variable:integer, -Choice) is det.
%
%   Choice is `choice(Variable, Id, Variables, Indices)`. Impossible outcomes are no part of the variable, so Indices
%   has the number of each outcome that is.

variable_choice(context(_, Memo, _, _, _), Variable, choice(Variable, Id, Variables, Indices)) :-
    trie_lookup(Memo, variable(Variable), choice(Id, Variables, Formulas)),
    findall(Index, ( nth1(Index, Formulas, Formula), Formula > 1 ), Indices).

%!  escaped_outcome(+Context, +Id, +Variables, ?Index) is semidet.
%
%   A choice was called by code that runs untranslated. Only replay gives such code its meaning.

escaped_outcome(Context, Id, Variables, Index) :-
    must_be_replayed(Context),
    choose(Context, Id, Variables, Formulas),
    once(( arg(Index, Formulas, Formula), assume(Formula, Context, [], _) )).

%!  must_be_replayed(+Context) is det.

must_be_replayed(Context) :-
    (   replaying(Context)
    ->  true
    ;   arg(2, Context, Memo),
        trie_update(Memo, escaped, true),       % in case that code catches everything
        throw(hunch_signal(escaped))
    ).

%!  row_free(+Context, @Term) is det.
%
%   Guards code that could tell rows apart. If it meets a slot or a row, the shape does not serve all goals.

row_free(Context, Term) :-
    (   arg(3, Context, abstract),
        current_program(Program),
        \+ free_of_rows(Program, Term)
    ->  throw(hunch_signal(needs_rows))
    ;   true
    ).

%!  unrepeatable(+Context) is det.

unrepeatable(context(_, Memo, Kind, _, _)) :-
    (   Kind == abstract
    ->  throw(hunch_signal(needs_rows))
    ;   trie_update(Memo, volatile, true)
    ).

%!  effect(+Context, +Conditions, +Indicator, +Where) is det.
%
%   Guards a side effect, which has a meaning only if it happens in every world.

effect(Context, Conditions, Indicator, File:Line) :-
    unrepeatable(Context),
    Context = context(Grounding, Memo, _, Mode, _),
    Error = error(uncertain_effect(Indicator), file(File, Line, -1, 0)),
    (   (   Mode == top,
            Conditions == []
        ;   Mode == replay(allowed),
            \+ replay_has_split(Grounding)
        )
    ->  trie_replace(Memo, effect, Error),
        tables_expire(Grounding)                % it may change the clauses
    ;   throw(hunch_signal(raise(Error)))
    ).
