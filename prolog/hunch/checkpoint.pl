:- module(hunch_checkpoint,
          [ open_checkpoint/4,          % +File, +Seconds, +Identity, -Checkpoint
            resume/4,                   % +Checkpoint, +Program, +Trainer, -From
            note_best/2,                % +Checkpoint, +Trainer
            is_due/1,                   % +Checkpoint
            write_checkpoint/4,         % +Checkpoint, +Trainer, +Occasion, +Scores
            close_checkpoint/1          % +Checkpoint
          ]).

/** <module> The file from which train/3 resumes

A checkpoint is `checkpoint(Path, Handle, Origin, Status, Seconds, LastWritten)`. Origin is a digest of what the model had
been taught before the first run, and Status is what the file said when it was opened.
*/

:- use_module(core, [release/1]).
:- use_module(loading, [error_text/2]).
:- use_module(model, [model_loaded/1, model_parts/1]).
:- autoload(neural,
            [checkpoint_note_best/3, checkpoint_open/5, checkpoint_restore/5, checkpoint_write/4, model_history/2,
             snapshot_new/3]).

%!  left(?Path, ?History, ?Origin) is nondet.
%
%   A training in this process ended with the model at History. An error may have left it past its checkpoint.

:- dynamic left/3.

%!  open_checkpoint(+File, +Seconds:number, +Identity:list(pair), -Checkpoint) is det.
%
%   Raises an error if File exists and belongs to another training. Nothing changes yet.

open_checkpoint(File, Seconds, Identity, checkpoint(Path, Handle, Origin, Status, Seconds, Now)) :-
    absolute_file_name(File, Path),
    history(History),
    ( exists_file(Path), left(Path, History, Start) -> true ; Start = History ),
    checkpoint_open(Path, Identity, Start, Handle, found(Origin, Status)),
    get_time(Now).

history(History) :-
    model_parts(Model),
    model_history(Model, History).

%!  close_checkpoint(+Checkpoint) is det.

close_checkpoint(checkpoint(Path, Handle, Origin, _, _, _)) :-
    release(Handle),
    history(History),
    retractall(left(Path, _, _)),
    assertz(left(Path, History, Origin)).

%!  resume(+Checkpoint, +Program, +Trainer, -From) is det.
%
%   Makes the model and the trainer what the file holds. From is `start` if there is no file, `finished`, or
%   `middle(Validation)`, with `none` or `best(Epoch, Score, Snapshot)-LastScore`.

resume(checkpoint(_, _, _, none, _, _), _, _, start) :-
    !.
resume(checkpoint(Path, Handle, _, status(Finished, Scores), _, _), Program, Trainer, From) :-
    (   Finished == true
    ->  From = finished
    ;   Scores = [Number, Best, Last]
    ->  restore(Handle, Trainer, best),
        snapshot_new(Program, Trainer, Snapshot),
        Epoch is integer(Number),
        From = middle(best(Epoch, Best, Snapshot)-Last)
    ;   From = middle(none)
    ),
    restore(Handle, Trainer, latest),
    ( From == finished -> print_message(warning, hunch_checkpoint(finished(Path))) ; true ).

restore(Handle, Trainer, Which) :-
    model_parts(Model),
    checkpoint_restore(Handle, Trainer, Which, Model, Weights),
    model_loaded(Weights).

%!  note_best(+Checkpoint, +Trainer) is det.
%
%   The present model is the best under validation.

note_best(Checkpoint, Trainer) :-
    arg(2, Checkpoint, Handle),
    model_parts(Model),
    checkpoint_note_best(Handle, Trainer, Model).

%!  is_due(+Checkpoint) is semidet.

is_due(checkpoint(_, _, _, _, Seconds, Last)) :-
    get_time(Now),
    Now - Last >= Seconds.

%!  write_checkpoint(+Checkpoint, +Trainer, +Occasion:atom, +Scores:list(number)) is det.
%
%   Occasion is `start`, `due`, `interrupted` or `finished`. A full disk must not cost the model, so while training can
%   go on, and once it is done, a failure is only a warning.

write_checkpoint(_, _, _, _) :-
    nb_current(hunch_follower, true),
    !.
write_checkpoint(Checkpoint, Trainer, Occasion, Scores) :-
    arg(2, Checkpoint, Handle),
    model_parts(Model),
    ( Occasion == finished -> Finished = true ; Finished = false ),
    Write = checkpoint_write(Handle, Trainer, Model, status(Finished, Scores)),
    (   memberchk(Occasion, [due, finished])
    ->  Error = error(hunch_error(_), _),
        catch(Write, Error, print_message(warning, hunch_checkpoint(unwritten(Error))))
    ;   call(Write)
    ),
    get_time(Now),
    nb_setarg(6, Checkpoint, Now).

:- multifile prolog:error_message//1, prolog:message//1.

prolog:error_message(training_interrupted(Epoch, Epochs, Path)) -->
    [ 'Training was interrupted in epoch ~D of ~D. Start it again to resume from ~w.'-[Epoch, Epochs, Path] ].

prolog:message(hunch_checkpoint(finished(Path))) -->
    [ 'This training has already finished, so its model is loaded from ~w. Remove that file to train again.'-[Path] ].
prolog:message(hunch_checkpoint(unwritten(Error))) -->
    { error_text(Error, Text) },
    [ 'The checkpoint stays as it was: ~s'-[Text] ].
