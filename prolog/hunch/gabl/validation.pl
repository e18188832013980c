:- module(hunch_validation,
          [ guarded/5,                  % +Program, +Trainer, :Measure, -Guard, :Train
            validate/3                  % +Guard, +Epoch, -Score
          ]).

/** <module> Keeping the model that is best on validation data

Abduction can make a weak model worse. So the model is measured before training and after each epoch, and the best is
kept. A guard is `guard(Program, Trainer, Measure, best(Epoch, Score, Checkpoint), LastScore)`.
*/

:- use_module('../core', [release/1]).
:- use_module('../model', [model_changed/0]).
:- use_module(messages, []).
:- autoload('../neural', [checkpoint_new/3, checkpoint_restore/2]).

:- meta_predicate guarded(+, +, 1, -, 0).

%!  guarded(+Program, +Trainer, :Measure, -Guard, :Train) is det.
%
%   Calls Train, which calls validate/3. However that ends, the model is then the best that was measured.

guarded(Program, Trainer, Measure, Guard, Train) :-
    model_changed,
    call(Measure, Score),
    checkpoint_new(Program, Trainer, Checkpoint),
    Guard = guard(Program, Trainer, Measure, best(0, Score, Checkpoint), Score),
    call_cleanup(once(Train), restore(Guard)).

restore(guard(Program, _, _, best(Epoch, Best, Checkpoint), Last)) :-
    checkpoint_restore(Program, Checkpoint),
    release(Checkpoint),
    (   Last < Best
    ->  ( Epoch =:= 0 -> Kind = warning ; Kind = informational ),
        print_message(Kind, hunch_validation(kept(Epoch, Best, Last)))
    ;   true
    ).

%!  validate(+Guard, +Epoch:integer, -Score:float) is det.
%
%   The later model wins a tie.

validate(Guard, Epoch, Score) :-
    Guard = guard(Program, Trainer, Measure, best(_, Best, Old), _),
    model_changed,
    call(Measure, Score),
    nb_setarg(5, Guard, Score),
    (   Score >= Best
    ->  checkpoint_new(Program, Trainer, Checkpoint),
        nb_setarg(4, Guard, best(Epoch, Score, Checkpoint)),
        release(Old)
    ;   true
    ).
