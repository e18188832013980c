% Loaded beside an example of examples/gbpgr, to print its figures as one line of JSON.

:- use_module(library(http/json)).
:- set_prolog_flag(hunch_progress, false).

report(Figures) :-
    ( is_dict(Figures) -> dict_pairs(Figures, _, Pairs) ; Pairs = Figures ),
    findall(Name=Value, ( member(Key-Value, Pairs), key_name(Key, Name) ), Named),
    json_write(current_output, json(Named), [width(0)]),
    nl.

key_name(Key, Name) :-
    ( Key = Subset-Measure -> format(atom(Name), '~w ~w', [Subset, Measure]) ; Name = Key ).

% The second epoch, so that preparing the examples is left out.
epoch_seconds(Learn, [seconds-Seconds]) :-
    call(Learn, [epochs(2), monitor(note_time)]),
    findall(Time, epoch_ended(Time), [Start, End]),
    Seconds is End - Start.

:- dynamic epoch_ended/1.

note_time(_) :-
    get_time(Now),
    assertz(epoch_ended(Now)).
