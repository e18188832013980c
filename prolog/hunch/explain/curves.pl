:- module(hunch_curves,
          [ new_curves/1,               % -Curves
            note_progress/2,            % +Curves, +Progress
            last_progress/2,            % +Curves, -Progress
            loss_points/2,              % +Curves, -Points
            epoch_ends/2                % +Curves, -Ends
          ]).

/** <module> The course of a training, in bounded memory

A series is `series(Stride, Seen, Count, Slots)`. It keeps every so many of its entries, and when its slots are full it
drops every other one. So an entry for the loss holds a running total, from which any two give the mean between them.
*/

:- autoload(library(lists), [append/3, last/2, nextto/3]).

%!  new_curves(-Curves) is det.

new_curves(curves(Totals, Ends, totals(0, 0.0, 0), none, none)) :-
    new_series(Totals),
    new_series(Ends).

new_series(series(1, 0, 0, Slots)) :-
    functor(Slots, slots, 240).

%!  note_progress(+Curves, +Progress:dict) is det.
%
%   The loss of Progress is the mean of its epoch so far. One that is not finite is left out of the curve.

note_progress(Curves, Progress) :-
    Curves = curves(Totals, Ends, totals(Before, Sum0, _), _, _),
    _{epoch: Epoch, done: Done, examples: Examples, loss: Loss} :< Progress,
    (   is_finite(Loss)
    ->  Position is Epoch - 1 + Done / Examples,
        Seen is Before + Done,
        Sum is Sum0 + Loss * Done,
        Total = totals(Seen, Sum, Position),
        add_entry(Totals, Total),
        nb_setarg(4, Curves, Total),
        ( Done =:= Examples -> nb_setarg(3, Curves, Total) ; true )
    ;   true
    ),
    ( Done =:= Examples -> add_entry(Ends, Progress) ; true ),
    nb_setarg(5, Curves, Progress).

is_finite(Number) :-
    float_class(Number, Class),
    \+ memberchk(Class, [nan, infinite]).

add_entry(Series, Entry) :-
    Series = series(Stride, Seen0, Count0, Slots),
    Seen is Seen0 + 1,
    nb_setarg(2, Series, Seen),
    (   Seen mod Stride =:= 0
    ->  Count is Count0 + 1,
        nb_setarg(Count, Slots, Entry),
        nb_setarg(3, Series, Count),
        ( functor(Slots, _, Count) -> thin_out(Series) ; true )
    ;   true
    ).

thin_out(Series) :-
    Series = series(Stride, _, Count, Slots),
    Half is Count // 2,
    forall(between(1, Half, To), ( From is 2 * To, arg(From, Slots, Entry), nb_setarg(To, Slots, Entry) )),
    Wider is 2 * Stride,
    nb_setarg(1, Series, Wider),
    nb_setarg(3, Series, Half).

entries(series(_, _, Count, Slots), Latest, Entries) :-
    findall(Entry, ( between(1, Count, Index), arg(Index, Slots, Entry) ), Kept),
    (   ( Latest == none ; last(Kept, Last), Last =@= Latest )
    ->  Entries = Kept
    ;   append(Kept, [Latest], Entries)
    ).

%!  last_progress(+Curves, -Progress:dict) is semidet.

last_progress(curves(_, _, _, _, Progress), Progress) :-
    Progress \== none.

%!  loss_points(+Curves, -Points:list(pair)) is det.
%
%   `Epochs-Loss`, with the mean loss since the point before.

loss_points(curves(Totals, _, _, Latest, _), Points) :-
    entries(Totals, Latest, Entries),
    findall(Position-Loss,
            ( nextto(totals(Seen0, Sum0, _), totals(Seen, Sum, Position), [totals(0, 0.0, 0)|Entries]),
              Seen > Seen0,
              Loss is (Sum - Sum0) / (Seen - Seen0)
            ),
            Points).

%!  epoch_ends(+Curves, -Ends:list(dict)) is det.

epoch_ends(curves(_, Ends, _, _, Progress), Entries) :-
    ( Progress \== none, _{done: All, examples: All} :< Progress -> Latest = Progress ; Latest = none ),
    entries(Ends, Latest, Entries).
