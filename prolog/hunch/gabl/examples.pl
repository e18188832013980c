:- module(hunch_reading_examples,
          [ add_reading/3,              % +Program, +Goal, +Set
            add_revisable/5,            % +Program, +Goal, +Revise, +Set, -Revision
            revise_epoch/3              % +Program, +Trainer, +Revisions
          ]).

/** <module> Training examples that read one word
*/

:- use_module('../question', [refresh/0]).
:- use_module(fit).
:- use_module(index).
:- use_module(reading).
:- autoload('../neural', [examples_add_reading/3, trainer_epoch/2, trainer_foresee/3, trainer_revise/4]).
:- autoload(library(lists), [member/2]).

%!  add_reading(+Program, +Goal, +Set) is semidet.
%
%   Fails if Goal has to be grounded.

add_reading(Program, Goal, Set) :-
    reading(Goal, Reading),
    Reading = reading(Parts, Word, KB, _),
    (   KB == none
    ->  is_ctc(Reading),
        ground(Word),
        check_word(Parts, Word),
        Target = word(Word)
    ;   check_kb(error, Parts, KB),
        kb_lexicon(KB, Lexicon),
        Target = lexicon(Lexicon)
    ),
    foreign_reading(Parts, Target, Foreign),
    examples_add_reading(Program, Set, Foreign).

%!  add_revisable(+Program, +Goal, +Revise, +Set, -Revision) is det.
%
%   Adds an example whose word is not known yet. Revision is what revise_epoch/3 needs to find it.

add_revisable(Program, Goal, Revise, Set, revision(Revise, Parts, Word)) :-
    refresh,
    (   reading(Goal, reading(Parts, Word, none, _)),
        \+ ground(Word)
    ->  foreign_reading(Parts, open, Foreign),
        examples_add_reading(Program, Set, Foreign)
    ;   strip_module(Goal, _, Shown),
        throw(error(nothing_to_revise(Shown), _))
    ).

%!  revise_epoch(+Program, +Trainer, +Revisions) is det.
%
%   The inner loop of the paper's Algorithm 1. Revisions is `revisions(First, Table)`: the arguments of Table belong to
%   the examples from number First on.

revise_epoch(Program, Trainer, revisions(First, Table)) :-
    trainer_epoch(Trainer, Numbers),
    forall(findnsols(32, Number, ( member(Number, Numbers), Number >= First ), Some),
           (   trainer_foresee(Program, Trainer, Some),
               forall(( member(Number, Some), Index is Number - First + 1, arg(Index, Table, Revision) ),
                      ( revised(Revision, Result), trainer_revise(Program, Trainer, Number, Result) ))
           )).

revised(revision(Revise, Parts, Word), Result) :-
    (   call(Revise)
    ->  (   is_list(Word),
            ground(Word)
        ->  check_word(Parts, Word),
            Result = word(Word)
        ;   strip_module(Revise, _, Shown),
            throw(error(bad_revision(Shown), _))
        )
    ;   Result = rejected
    ).
