:- module(hunch_team,
          [ as_team/1,                  % :Goal
            together/1,                 % :Goal
            in_any_rank/2,              % +Own, -Any
            require_agreement/2         % +Term, +Difference
          ]).

/** <module> The processes that mpirun has started, which train one model together

Each runs the whole program, and they meet in train/3. The global variable `hunch_team` holds their handle, and
`hunch_follower` is set in all but rank 0.
*/

:- use_module(core, [load_foreign_part/1]).
:- use_module(loading, [error_text/2]).

:- meta_predicate as_team(0), together(0).

% libhunch_mpi defines these, in a build that has it.
:- dynamic mpi_start/2, mpi_any/3, mpi_agrees/2, mpi_give_up/2, mpi_finish/1, mpi_stop/1.

%!  as_team(:Goal) is semidet.
%
%   Joins the other processes, calls Goal, and waits until all have. Only rank 0 is heard.

as_team(Goal) :-
    catch(load_foreign_part(mpi), error(shared_object(_, Cause), _), throw(error(no_mpi(Cause), _))),
    ( getenv('OMP_NUM_THREADS', _) -> true ; setenv('OMP_NUM_THREADS', 1) ),
    mpi_start(Team, Rank),
    at_halt(leave(Team)),
    nb_setval(hunch_team, Team),
    ( Rank =:= 0 -> true ; follow ),
    together(Goal),
    mpi_finish(Team).

follow :-
    nb_setval(hunch_follower, true),
    open_null_stream(Null),
    set_stream(Null, alias(user_output)),
    set_stream(Null, alias(user_error)),
    set_output(Null).

leave(Team) :-
    catch(mpi_finish(Team), error(hunch_error(_), _), true),
    mpi_stop(Team).

%!  together(:Goal) is semidet.
%
%   If Goal fails or raises an error, the other processes get an error where they would have waited for this one.

together(Goal) :-
    nb_getval(hunch_team, Team),
    (   catch(Goal, Ball, ( cause(Ball, Text), mpi_give_up(Team, Text), throw(Ball) ))
    ->  true
    ;   mpi_give_up(Team, "a goal failed"),
        fail
    ).

cause(usage(Format, Arguments), Text) :-
    !,
    format(string(Text), Format, Arguments).
cause(Ball, Text) :-
    error_text(Ball, Text).

%!  in_any_rank(+Own:boolean, -Any:boolean) is det.

in_any_rank(Own, Any) :-
    nb_getval(hunch_team, Team),
    mpi_any(Team, Own, Any).

%!  require_agreement(+Term, +Difference:atom) is det.
%
%   Raises an error that names the Difference, unless Term is the same in all processes.

require_agreement(Term, Difference) :-
    nb_getval(hunch_team, Team),
    format(string(Text), '~k', [Term]),
    (   mpi_agrees(Team, Text)
    ->  true
    ;   throw(error(ranks_differ(Difference), _))
    ).

:- multifile prolog:error_message//1, prolog:message//1.

prolog:error_message(no_mpi(Cause)) -->
    [ 'mpirun has started several processes, and this hunch was built without MPI or can''t load it: ~w'-[Cause] ].
prolog:error_message(ranks_differ(examples)) -->
    [ 'The MPI ranks have different examples or options. They need the same data, and set_random(seed(N)) if they draw ',
      'examples at random.' ].
prolog:error_message(ranks_differ(model)) -->
    [ 'The MPI ranks start from different models. They need the same model files, and must all see the checkpoint.' ].

prolog:message(hunch_team(own_noise)) -->
    [ 'Each MPI rank draws its own dropout and augmentation, so the model depends on the number of ranks as it does ',
      'on the seed.' ].
