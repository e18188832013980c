:- module(hunch_validation,
          [ guarded/6,                  % +Program, +Trainer, :Measure, +Known, -Guard, :Train
            guard_scores/2,             % +Guard, -Scores
            validate/3                  % +Guard, +Epoch, -Score
          ]).

/** <module> Keeping the model that is best on validation data

Abduction can make a weak model worse. So the model is measured before training and after each epoch, and the best is
kept. A guard is `guard(Program, Trainer, Measure, best(Epoch, Score, Snapshot), LastScore)`.
*/

:- use_module('../core', [release/1]).
:- use_module('../model', [model_changed/0]).
:- use_module(messages, []).
:- autoload('../neural', [snapshot_new/3, snapshot_restore/2]).

:- meta_predicate guarded(+, +, 1, +, -, 0).

%!  guarded(+Program, +Trainer, :Measure, +Known, -Guard, :Train) is det.
%
%   Calls Train, which calls validate/3. However that ends, the model is then the best that was measured. Known is
%   `none`, or `Best-LastScore` from a checkpoint.

guarded(Program, Trainer, Measure, Known, Guard, Train) :-
    (   Known = Best-Score
    ->  true
    ;   model_changed,
        call(Measure, Score),
        snapshot_new(Program, Trainer, Snapshot),
        Best = best(0, Score, Snapshot)
    ),
    Guard = guard(Program, Trainer, Measure, Best, Score),
    call_cleanup(once(Train), restore(Guard)).

restore(guard(Program, _, _, best(Epoch, Best, Snapshot), Last)) :-
    snapshot_restore(Program, Snapshot),
    release(Snapshot),
    (   Last < Best
    ->  ( Epoch =:= 0 -> Kind = warning ; Kind = informational ),
        print_message(Kind, hunch_validation(kept(Epoch, Best, Last)))
    ;   true
    ).

%!  guard_scores(+Guard, -Scores:list(number)) is det.
%
%   The best epoch, its score and the last score.

guard_scores(guard(_, _, _, best(Epoch, Best, _), Last), [Epoch, Best, Last]).

%!  validate(+Guard, +Epoch:integer, -Score:float) is det.
%
%   The later model wins a tie.

validate(Guard, Epoch, Score) :-
    Guard = guard(Program, Trainer, Measure, best(_, Best, Old), _),
    model_changed,
    call(Measure, Score),
    nb_setarg(5, Guard, Score),
    (   Score >= Best
    ->  snapshot_new(Program, Trainer, Snapshot),
        nb_setarg(4, Guard, best(Epoch, Score, Snapshot)),
        release(Old)
    ;   true
    ).
