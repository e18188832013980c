% Runs hunch mln several times in one process, as the peers are run, and prints how long that took.

:- use_module(library(hunch/markov/command)).

timed(Action, WarmUp, Calls) :-
    maplist(mln_command(Action), WarmUp),
    get_time(Start),
    maplist(mln_command(Action), Calls),
    get_time(End),
    Seconds is End - Start,
    format('{"seconds": ~6f}~n', [Seconds]).
