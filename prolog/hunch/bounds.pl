:- module(hunch_bounds,
          [ tighten/4                   % :Goal, :Options, -Lower, -Upper
          ]).

/** <module> Bounds on a probability that is too costly to compute

If the goal can be grounded, C++ compiles sketches of doubling width. If it can't, or once sketches pass the circuit
limit, the goal is run in one world after another, likeliest first. A run settles all the worlds that agree with it on
the choices that it read.
*/

:- use_module(core).
:- use_module(concepts, [has_scene_rules/0]).
:- autoload('concepts/exact', [with_scene_rules/4]).
:- use_module(choice, [likeliest/3, outcome_probabilities/3]).
:- use_module(evidence).
:- use_module(ground, [reporting_signals/1]).
:- use_module(question).
:- use_module(worlds).
:- autoload(library(apply), [foldl/4]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(heaps), [add_to_heap/4, empty_heap/1, get_from_heap/4, heap_to_list/2, singleton_heap/3]).
:- autoload(library(lists), [member/2, nth1/3]).
:- autoload(library(option), [option/2, option/3]).
:- autoload(library(time), [alarm/4, remove_alarm/1]).

:- meta_predicate
    tighten(0, :, -, -),
    within(+, 0).

%!  tighten(:Goal, :Options:list, -Lower:float, -Upper:float) is det.
%
%   Does the work of bounds/4.

tighten(Goal, Module:Options, Lower, Upper) :-
    must_be(list, Options),
    forall(member(Option, Options), check_option(Option)),
    option(time_limit(Seconds), Options, 10),
    option(gap(Gap), Options, 0),
    get_time(Start),
    Deadline is Start + Seconds,
    Best = best(0.0, 1.0),
    \+ \+ (   ( sketched(Goal, Deadline, Low, High) ; searched(Goal, Deadline, Low, High) ),
              improves(Best, Low, High),
              Best = best(L, U),
              ( option(monitor(Monitor), Options), \+ call(Module:Monitor, L, U) ; U - L =< Gap )
          ;   true
          ),
    Best = best(Lower, Upper).

check_option(Option) :-
    (   ( Option = time_limit(Number) ; Option = gap(Number) )
    ->  must_be(between(0.0, 1.0e9), Number)
    ;   Option = monitor(Closure)
    ->  must_be(callable, Closure)
    ;   domain_error(bounds_option, Option)
    ).

improves(Best, Low, High) :-
    Best = best(Lower0, Upper0),
    Lower is min(max(Lower0, Low), Upper0),
    Upper is max(min(Upper0, High), Lower),
    Lower-Upper \== Lower0-Upper0,
    nb_setarg(1, Best, Lower),
    nb_setarg(2, Best, Upper).

% Fails if Goal runs out of time or passes a limit.
within(Time, Goal) :-
    Seconds is Time,
    Seconds > 0,
    catch(setup_call_cleanup(alarm(Seconds, throw(hunch_signal(out_of_time)), Alarm, []),
                             reporting_signals(once(Goal)),
                             remove_alarm(Alarm)),
          Ball,
          ( \+ memberchk(Ball, [hunch_signal(out_of_time), error(resource_error(_), _)]), throw(Ball) )).

% Grounding gets half the time, so that the other method has some if it fails.
sketched(Module:Goal, Deadline, Lower, Upper) :-
    current_program(Program),
    between(0, 40, Doublings),
    refresh,
    Width is 1 << Doublings,
    get_time(Now),
    (   within((Deadline - Now) / 2, question(bound, Module:(\+ \+ Goal), user:true, question(Plan, _, _), Rows)),
        get_time(Later),
        within(Deadline - Later, sketch_bounds(Program, Plan, Rows, Width, Lower, Upper))
    ->  true
    ;   !,
        fail
    ).

% The heap holds the regions still to settle, each as the outcomes that define it, by their negated probability.
searched(Module:Goal, Deadline, Lower, Upper) :-
    refresh,
    evidence_goal(Module, inference, Stated),
    ( has_scene_rules -> with_scene_rules(Module:Goal, Module:Stated, [], Evidence) ; Evidence = Stated ),
    singleton_heap(Heap, -1.0, []),
    Test = Module:( \+ \+ Evidence -> ( Goal -> Verdict = with ; Verdict = without ) ; Verdict = excluded ),
    search(state(Heap, 0.0, 0.0), 1, Test-Verdict, Deadline, Lower, Upper).

search(State0, Runs, Test, Deadline, Lower, Upper) :-
    settle(Runs, Test, Deadline, State0, State),
    State = state(Heap, With, Without),
    heap_to_list(Heap, Regions),
    foldl(add_region, Regions, 0.0, Open),
    Total is With + Without + Open,
    (   empty_heap(Heap),
        Total =:= 0
    ->  throw(error(impossible_evidence, _))
    ;   Total > 0,
        Lower is With / Total,
        Upper is (With + Open) / Total
    ;   \+ empty_heap(Heap),
        get_time(Now),
        Now < Deadline,
        More is 2 * Runs,
        search(State, More, Test, Deadline, Lower, Upper)
    ).

add_region(Negated-_, Mass0, Mass) :-
    Mass is Mass0 - Negated.

settle(Runs, Test, Deadline, State0, State) :-
    State0 = state(Heap0, With, Without),
    (   succ(Left, Runs),
        get_time(Now),
        Now < Deadline,
        get_from_heap(Heap0, Negated, Fixed, Heap1)
    ->  copy_term(Test, Goal-Verdict),
        run_in_world(Fixed, Goal, Verdict, Read),
        Whole is -Negated,
        foldl(split, Read, region(Fixed, Whole, Heap1), region(Region, Mass, Heap)),
        settled(Verdict, Region, Mass, state(Heap, With, Without), State1),
        settle(Left, Test, Deadline, State1, State)
    ;   State = State0
    ).

settled(with, _, Mass, state(Heap, With0, Without), state(Heap, With, Without)) :-
    With is With0 + Mass.
settled(without, _, Mass, state(Heap, With, Without0), state(Heap, With, Without)) :-
    Without is Without0 + Mass.
settled(excluded, _, _, State, State).
settled(unfinished, Region, Mass, state(Heap0, With, Without), state(Heap, With, Without)) :-
    Negated is -Mass,
    add_to_heap(Heap0, Negated, Region, Heap).

% The run saw the choice at its likeliest outcome. Each of the others is a region still to settle.
split(Id-Variables, region(Fixed, Whole, Heap0), region([outcome(Id, Variables, Seen)|Fixed], Part, Heap)) :-
    outcome_probabilities(Id, Variables, Probabilities),
    likeliest(Probabilities, Seen, Highest),
    Part is Whole * Highest,
    findall(Index-P, ( nth1(Index, Probabilities, P), Index =\= Seen, P > 0 ), Others),
    foldl(add_alternative(Id, Variables, Fixed, Whole), Others, Heap0, Heap).

add_alternative(Id, Variables, Fixed, Whole, Index-Probability, Heap0, Heap) :-
    Negated is -Whole * Probability,
    add_to_heap(Heap0, Negated, [outcome(Id, Variables, Index)|Fixed], Heap).
