:- module(hunch_progress,
          [ show_progress/2,            % +Progress, +Start
            end_progress/2              % +Progress, +Start
          ]).

/** <module> The progress of training, on standard error

A terminal gets a bar that is redrawn in place. A log gets a line at the end of an epoch. Start is
`start(Time, Examples)`, with the examples that earlier runs had done.
*/

:- autoload(library(lists), [member/2]).

%!  show_progress(+Progress:dict, +Start) is det.

show_progress(Progress, Start) :-
    get_time(Now),
    (   is_kept(Progress)
    ->  ( is_terminal -> Prefix = '\r' ; Prefix = '' ),
        print_line(Progress, Start, Prefix),
        nl(user_error)
    ;   nb_current(hunch_progress, shown(Start, Last, _)),
        Now - Last < 0.05
    ->  true
    ;   is_terminal
    ->  print_line(Progress, Start, '\r')
    ;   _{done: All, examples: All} :< Progress,
        Start = start(Time, _),
        Now - Time >= 0.05
    ->  print_line(Progress, Start, ''),
        nl(user_error)
    ;   true
    ).

%!  end_progress(+Progress:dict, +Start) is det.

end_progress(Progress, Start) :-
    (   nb_current(hunch_progress, shown(Start, _, Progress)),
        ( \+ is_terminal ; is_kept(Progress) )
    ->  true
    ;   is_terminal
    ->  print_line(Progress, Start, '\r'),
        nl(user_error)
    ;   print_line(Progress, Start, ''),
        nl(user_error)
    ).

% An epoch that has more to report than its loss always gets a line of its own.
is_kept(Progress) :-
    _{done: All, examples: All} :< Progress,
    once(( get_dict(accepted, Progress, _) ; get_dict(validation, Progress, _) )).

is_terminal :-
    stream_property(user_error, tty(true)).

print_line(Progress, Start, Prefix) :-
    _{epoch: Epoch, epochs: Epochs, done: Done, examples: Examples, loss: Loss} :< Progress,
    get_time(Now),
    nb_setval(hunch_progress, shown(Start, Now, Progress)),
    Seen is (Epoch - 1) * Examples + Done,
    Filled is 24 * Seen // (Epochs * Examples),
    Empty is 24 - Filled,
    Start = start(Time, Earlier),
    Seconds is Now - Time,
    Rate is round((Seen - Earlier) / max(Seconds, 1.0e-6)),
    format(user_error, '~wepoch ~d/~d [~*c~*c] loss ~4f  ~D examples/s  ~1f s ',
           [Prefix, Epoch, Epochs, Filled, 0'#, Empty, 0'., Loss, Rate, Seconds]),
    forall(( Done =:= Examples, member(Key, [accepted, revised, rejected, validation]), get_dict(Key, Progress, Share) ),
           ( Percent is 100 * Share, format(user_error, ' ~w ~1f% ', [Key, Percent]) )),
    flush_output(user_error).
