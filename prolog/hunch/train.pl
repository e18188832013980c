:- module(hunch_train,
          [ train/3,                    % :Goal, :Examples, :Options
            accuracy/4,                 % :Goal, +Output, :Examples, -Share
            add_example/4               % +Program, +Purpose, +Goal, +Set
          ]).

/** <module> Training and testing
*/

:- use_module(core).
:- use_module(choice, [readings_expected/0]).
:- use_module(model, [model_changed/0, model_parts/1]).
:- use_module(question).
:- autoload(checkpoint,
            [close_checkpoint/1, is_due/1, note_best/2, open_checkpoint/4, resume/4, write_checkpoint/4]).
:- autoload('concepts/examples', [add_scene_example/4, keep_weights/1, training_rules/1]).
:- autoload('explain/report', [train_reporting/4]).
:- autoload('gabl/examples', [add_reading/3, add_revisable/5, revise_epoch/3]).
:- autoload('gabl/validation', [guard_scores/2, guarded/6, validate/3]).
:- autoload(networks, [device_name/2]).
:- autoload(neural,
            [ examples_add/4, examples_count/2, examples_digest/4, examples_keep/1, examples_new/1, model_tensors_digest/2,
              trainer_advance/5, trainer_has_own_noise/1, trainer_new/4, trainer_position/2, trap_new/2, trapped/1
            ]).
:- autoload(progress, [show_progress/2, end_progress/2]).
:- autoload(team, [in_any_rank/2, require_agreement/2, together/1]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/2, option/3]).
:- autoload(library(terms), [mapsubterms/3]).

:- meta_predicate
    train(0, 0, :),
    accuracy(0, ?, 0, -).

:- create_prolog_flag(hunch_progress, true, [type(boolean), keep(true)]).

%!  train(:Goal, :Examples, :Options:list) is det.
%
%   Each solution of Examples binds one true instance of Goal. Networks and learnable probabilities are trained to
%   make these probable. Ctrl-C ends training early, and keeps what was learned. Options are:
%
%     - method(Method)
%       `exact` (default), `abduce`, best(Count) or `vem`
%     - epochs(Count), batch(Examples), seed(Integer), learning_rate(Peak), threads(Count)
%     - checkpoint(File), checkpoint_every(Seconds)
%       Keep the state of training in File, and resume from it if it exists. Ctrl-C then writes it and raises an error.
%     - device(Device)
%       Move the networks and the rules' matrices to `cpu`, `cuda` or `cuda:Index`.
%     - progress(Bool)
%       Report on standard error. The default is the flag `hunch_progress`.
%     - report(File)
%       Write an HTML page with the curves, and the examples that conflict most with the knowledge base.
%     - monitor(:Closure), every(Examples)
%       Call Closure with a dict after each epoch, and after every so many examples. Training ends if it fails.
%     - labelled(:Goal, :Examples), sample(Count)
%       Further examples for every epoch, and how many of the others each epoch draws.
%     - validation(:Goal, +Output, :Examples)
%       Keep the model with the best accuracy/4, which may be the one from before training.
%     - targets(Kind), threshold(Probability), length_bonus(Number), revise(:Goal)
%       For goals that read a word: `soft` or `hard` targets under `abduce`, the least probability of an entry that is
%       not rejected, the favour that CTC shows to long entries, and a goal that binds the word in place of the search.
%     - alpha(Share), beta(Share), gamma(Share), sweeps(Count), balance(Bool), prior(Deviation)
%       For `vem`: the shares of the task's loss, of the logic and of the observed concepts, the mean-field sweeps that
%       revise labels, whether revised labels are kept evenly spread, and the prior on the weights of rules.

train(Goal, Examples, Module:Options) :-
    is_list(Options),
    member(Option, Options),
    subsumes_term(report(_), Option),
    !,
    train_reporting(Goal, Examples, Module:Options, true).
train(Goal, Examples, Module:Options) :-
    (   nb_current(hunch_team, _)
    ->  together(train_once(Goal, Examples, Module:Options))
    ;   train_once(Goal, Examples, Module:Options)
    ).

train_once(Goal, Examples, Module:Options) :-
    must_be(list, Options),
    forall(member(Option, Options), check_option(Option)),
    current_program(Program),
    get_time(Time),
    purpose(Options, Purpose),
    findall(Setting, setting(Options, Purpose, Setting), Settings),
    setup_call_cleanup(examples_new(Set),
                       ( call_cleanup(collect(Program, Purpose, Goal, Examples, Module:Options, Set, Revisions),
                                      forget_questions),
                         identify(Program, Set, Settings, Options, Checkpoint),
                         trainer_new(Program, Set, Settings, Trainer)
                       ),
                       release(Set)),
    flag(hunch_trainings, Count, Count + 1),
    current_prolog_flag(hunch_progress, Default),
    option(progress(Shown), Options, Default),
    option(every(Every), Options, 1_000_000_000_000),
    ( \+ nb_current(hunch_follower, true), option(monitor(Own), Options) -> Monitor = Module:Own ; Monitor = none ),
    Run = run{program: Program, trainer: Trainer, purpose: Purpose, revisions: Revisions, checkpoint: Checkpoint,
              shown: Shown, time: Time, monitor: Monitor, every: Every, guard: _},
    b_setval(hunch_training, true),
    call_cleanup(once(resume_and_run(Run, Module:Options)),
                 ( release(Trainer), publish(Purpose), ( Checkpoint == none -> true ; close_checkpoint(Checkpoint) ) )),
    b_setval(hunch_training, false).

setting(_, vem(_, Rules), rules(Rules)).
setting(_, _, team(Team)) :-
    nb_current(hunch_team, Team).
setting(Options, _, Setting) :-
    option_type(Name, _),
    Option =.. [Name, _],
    option(Option, Options),
    ( Option = device(Device) -> device_name(Device, Text), Setting = device(Text) ; Setting = Option ).

% Makes sure that the checkpoint and the other processes are about this very training.
identify(Program, Set, Settings, Options, Checkpoint) :-
    (   ( option(checkpoint(_), Options) ; nb_current(hunch_team, _) )
    ->  examples_digest(Program, Set, Settings, Digest),
        findall(Name-Text, deciding_option(Options, Name, Text), Pairs),
        Identity = [examples-Digest|Pairs],
        ( nb_current(hunch_team, _) -> require_agreement(Identity, examples) ; true )
    ;   true
    ),
    (   option(checkpoint(File), Options)
    ->  option(checkpoint_every(Seconds), Options, 60),
        open_checkpoint(File, Seconds, Identity, Checkpoint)
    ;   Checkpoint = none
    ).

% The options that the result depends on. Modules are left out, as a host's are numbered.
deciding_option(Options, Name, Text) :-
    (   option_type(Name, _),
        \+ memberchk(Name, [checkpoint, checkpoint_every, device, threads, progress, monitor, every]),
        functor(Option, Name, 1)
    ;   member(Option, [validation(_, _, _), revise(_)]),
        functor(Option, Name, _)
    ),
    option(Option, Options),
    copy_term_nat(Option, Copy),
    mapsubterms(unqualified, Copy, Plain),
    numbervars(Plain, 0, _),
    format(atom(Text), '~W', [Plain, [quoted(true), numbervars(true)]]).

unqualified(Term, Plain) :-
    subsumes_term(_:_, Term),
    Term = Module:Inner,
    atom(Module),
    mapsubterms(unqualified, Inner, Plain).

resume_and_run(Run, Module:Options) :-
    run{program: Program, trainer: Trainer, checkpoint: Checkpoint, guard: Guard} :< Run,
    ( Checkpoint == none -> From = start ; resume(Checkpoint, Program, Trainer, From) ),
    (   nb_current(hunch_team, _)
    ->  trainer_position(Trainer, Position),
        model_parts(Model),
        model_tensors_digest(Model, Digest),
        require_agreement(Position-Digest, model)
    ;   true
    ),
    Train = interruptible(Checkpoint, run(Run, From)),
    (   From == finished
    ->  true
    ;   (   memberchk(validation(Test, Output, Cases), Options)
        ->  ( From = middle(Known) -> true ; Known = none ),
            guarded(Program, Trainer, accuracy(Module:Test, Output, Module:Cases), Known, Guard, Train)
        ;   Guard = none,
            call(Train)
        ),
        keep_state(Run, finished)
    ).

purpose(Options, Purpose) :-
    option(method(Method), Options, exact),
    (   Method = best(_)
    ->  Purpose = sketch
    ;   Method == vem
    ->  ( memberchk(revise(Goal), Options) -> domain_error(vem_option, revise(Goal)) ; training_rules(Purpose) )
    ;   Purpose = train
    ).

% Lets queries see what has been learned so far.
publish(Purpose) :-
    ( Purpose = vem(_, _) -> keep_weights(Purpose) ; true ),
    model_changed.

check_option(Option) :-
    (   subsumes_term(method(best(_)), Option)
    ->  Option = method(best(Count)),
        must_be(between(1, 100_000), Count)
    ;   nonvar(Option),
        option_goals(Option, Goals)
    ->  forall(member(Goal, Goals), must_be(callable, Goal))
    ;   compound(Option),
        compound_name_arguments(Option, Name, [Value]),
        option_type(Name, Type)
    ->  must_be(Type, Value)
    ;   domain_error(train_option, Option)
    ).

option_goals(labelled(Goal, Examples), [Goal, Examples]).
option_goals(validation(Goal, _, Examples), [Goal, Examples]).
option_goals(revise(Goal), [Goal]).

option_type(method, oneof([exact, abduce, vem])).
option_type(epochs, between(1, 1_000_000_000)).
option_type(batch, between(1, 1_000_000_000)).
option_type(sample, between(1, 1_000_000_000)).
option_type(targets, oneof([soft, hard])).
option_type(threshold, between(0.0, 1.0)).
option_type(length_bonus, between(0.0, 20.0)).
option_type(alpha, between(0.0, 1.0)).
option_type(beta, between(0.0, 1.0)).
option_type(gamma, between(0.0, 1.0)).
option_type(sweeps, between(1, 1000)).
option_type(balance, boolean).
option_type(prior, between(1.0e-6, 1.0e6)).
option_type(seed, integer).
option_type(learning_rate, between(0.0, inf)).
option_type(threads, between(1, 1024)).
option_type(device, ground).
option_type(checkpoint, ground).
option_type(checkpoint_every, between(0.0, inf)).
option_type(progress, boolean).
option_type(monitor, callable).
option_type(every, between(1, 1_000_000_000_000)).

collect(Program, Purpose, Goal, Examples, Module:Options, Set, Revisions) :-
    forall(member(labelled(Known, Cases), Options),
           adding(Set, Module:Cases, forall(Module:Cases, add_example(Program, Purpose, Module:Known, Set)))),
    examples_keep(Set),
    examples_count(Set, First),
    (   memberchk(revise(Revise), Options)
    ->  adding(Set, Examples, findall(Each, ( Examples, add_revisable(Program, Goal, Module:Revise, Set, Each) ), All)),
        compound_name_arguments(Table, table, All),
        Revisions = revisions(First, Table)
    ;   adding(Set, Examples, forall(Examples, add_example(Program, Purpose, Goal, Set))),
        Revisions = none
    ).

:- meta_predicate adding(+, +, 0).

adding(Set, Examples, Add) :-
    examples_count(Set, Before),
    call(Add),
    (   examples_count(Set, Before)
    ->  throw(error(no_examples(Examples), _))
    ;   true
    ).

add_example(Program, Purpose, Goal, Set) :-
    readings_expected,
    Purpose \= vem(_, _),
    refresh,
    add_reading(Program, Goal, Set),
    !.
add_example(Program, Purpose, Qualified, Set) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   ground(Goal)
    ->  Closed = Goal
    ;   Closed = (\+ \+ Goal)
    ),
    refresh,
    (   (   Purpose = vem(_, _)
        ->  add_scene_example(Program, Purpose, Module:Closed, Set)
        ;   question(Purpose, Module:Closed, user:true, question(Plan, _, _), Rows),
            examples_add(Program, Set, Plan, Rows)
        )
    ->  true
    ;   examples_count(Set, Earlier),
        Number is Earlier + 1,
        throw(error(impossible_example(Number, Goal), _))
    ).

:- meta_predicate interruptible(+, 0), catching(+, 0).

% A host that keeps its signals, and any thread but the main one, is left alone. SIGTERM is how a scheduler asks a job
% to stop, and how mpirun passes on Ctrl-C.
interruptible(Checkpoint, Goal) :-
    (   \+ takes_signals
    ->  call(Goal)
    ;   ( Checkpoint \== none ; nb_current(hunch_team, _) )
    ->  catching(term, catching(int, Goal))
    ;   catching(int, Goal)
    ).

catching(Signal, Goal) :-
    setup_call_cleanup(trap_new(Signal, Trap), once(Goal), release(Trap)).

takes_signals :-
    thread_self(main),
    current_prolog_flag(signals, true).

run(Run, From) :-
    run{trainer: Trainer, checkpoint: Checkpoint, shown: Shown, time: Time} :< Run,
    trainer_position(Trainer, position(Epoch, Epochs, Done, Examples)),
    (   From == start
    ->  note_if_best(Run, 0),
        keep_state(Run, start)
    ;   Shown == true
    ->  arg(1, Checkpoint, Path),
        format(user_error, 'Resuming from ~w in epoch ~D of ~D~n', [Path, Epoch, Epochs])
    ;   true
    ),
    Earlier is (Epoch - 1) * Examples + Done,
    Next is Done mod Examples,
    put_dict(_{start: start(Time, Earlier), noise: noise(same)}, Run, Started),
    advance(Started, Next).

advance(Run, Done0) :-
    run{program: Program, trainer: Trainer, purpose: Purpose, revisions: Revisions, checkpoint: Checkpoint, guard: Guard,
        shown: Shown, start: Start, monitor: Monitor, every: Every} :< Run,
    ( Done0 =:= 0, Revisions \== none -> model_changed, revise_epoch(Program, Trainer, Revisions) ; true ),
    Due is (Done0 // Every + 1) * Every,
    Most is Due - Done0,
    trainer_advance(Program, Trainer, 0.1, Most, progress(Epoch, Epochs, Done, Examples, Loss, Finished, Readings)),
    warn_of_own_noise(Run),
    with_shares(Readings, progress{epoch: Epoch, epochs: Epochs, done: Done, examples: Examples, loss: Loss}, Basic),
    ( Done >= min(Due, Examples), ( Guard \== none ; Monitor \== none ) -> publish(Purpose) ; true ),
    (   Guard \== none,
        Done =:= Examples
    ->  validate(Guard, Epoch, Score),
        note_if_best(Run, Epoch),
        put_dict(validation, Basic, Score, Progress)
    ;   Progress = Basic
    ),
    ( Shown == true -> show_progress(Progress, Start) ; true ),
    (   anywhere(( Done >= min(Due, Examples), Monitor \== none, \+ call(Monitor, Progress) ))
    ->  finish(Run, Progress, stopped)
    ;   Finished == true
    ->  finish(Run, Progress, finished)
    ;   anywhere(( trapped(_), takes_signals ))
    ->  finish(Run, Progress, interrupted)
    ;   ( Checkpoint \== none, is_due(Checkpoint) -> keep_state(Run, due) ; true ),
        Next is Done mod Examples,
        advance(Run, Next)
    ).

:- meta_predicate anywhere(0).

% Goal holds in this process, or in another one of its team.
anywhere(Goal) :-
    ( call(Goal) -> Own = true ; Own = false ),
    ( nb_current(hunch_team, _) -> in_any_rank(Own, Any) ; Any = Own ),
    Any == true.

% With a checkpoint the model is unfinished, and what follows in the program must not take it for the result.
finish(Run, Progress, Ending) :-
    run{purpose: Purpose, checkpoint: Checkpoint, guard: Guard, shown: Shown, start: Start} :< Run,
    _{epoch: Epoch, epochs: Epochs, done: Done, examples: Examples} :< Progress,
    ( Shown == true -> end_progress(Progress, Start) ; true ),
    (   Ending == interrupted,
        Checkpoint \== none
    ->  keep_state(Run, interrupted),
        arg(1, Checkpoint, Path),
        Error = error(training_interrupted(Epoch, Epochs, Path), _),
        (   anywhere(trapped(term))
        ->  print_message(warning, Error),
            halt(143)
        ;   throw(Error)
        )
    ;   ( Guard \== none, Done < Examples -> publish(Purpose), validate(Guard, Epoch, _) ; true ),
        ( Ending == interrupted -> print_message(warning, hunch(interrupted(Epoch, Epochs))) ; true )
    ).

keep_state(Run, Occasion) :-
    run{trainer: Trainer, purpose: Purpose, checkpoint: Checkpoint, guard: Guard} :< Run,
    (   Checkpoint == none
    ->  true
    ;   ( Purpose = vem(_, _) -> keep_weights(Purpose) ; true ),
        ( Guard == none -> Scores = [] ; guard_scores(Guard, Scores) ),
        write_checkpoint(Checkpoint, Trainer, Occasion, Scores)
    ).

note_if_best(Run, Epoch) :-
    run{trainer: Trainer, checkpoint: Checkpoint, guard: Guard} :< Run,
    ( Checkpoint \== none, Guard \== none, guard_scores(Guard, [Epoch|_]) -> note_best(Checkpoint, Trainer) ; true ).

warn_of_own_noise(Run) :-
    run{trainer: Trainer, noise: Noise} :< Run,
    (   Noise = noise(same),
        trainer_has_own_noise(Trainer)
    ->  nb_setarg(1, Noise, own),
        print_message(warning, hunch_team(own_noise))
    ;   true
    ).

with_shares(readings(Accepted, Revised, Rejected, Reasoning, Seconds), Progress0, Progress) :-
    All is float(Accepted + Revised + Rejected),
    (   All =:= 0
    ->  Progress = Progress0
    ;   findall(Key-Share,
                (   member(Key-Count, [accepted-Accepted, revised-Revised, rejected-Rejected]),
                    Share is Count / All
                ;   Key = reasoning,
                    Share is Reasoning / Seconds
                ),
                Shares),
        put_dict(Shares, Progress0, Progress)
    ).

%!  accuracy(:Goal, +Output, :Examples, -Share:float) is det.
%
%   Share is how often the first solution of a plain call of Goal gives Output the value that Examples gave it.

accuracy(Goal, Output, Examples, Share) :-
    term_variables(Output, Outputs),
    term_variables(Goal, Variables),
    (   Outputs \== [],
        \+ ( member(Each, Outputs), \+ ( member(Variable, Variables), Variable == Each ) )
    ->  copy_term(Outputs, Goal-Output, _, Open-Predicted)
    ;   domain_error(variables_of_the_goal, Output)
    ),
    Tally = tally(0, 0),
    forall(Examples,
           ( must_be(ground, Output),
             count(1, Tally),
             ( once(Open), same_value(Predicted, Output) -> count(2, Tally) ; true )
           )),
    (   Tally = tally(0, _)
    ->  throw(error(no_examples(Examples), _))
    ;   Tally = tally(All, Right),
        Share is Right / float(All)
    ).

count(Index, Tally) :-
    arg(Index, Tally, Count),
    Next is Count + 1,
    nb_setarg(Index, Tally, Next).

same_value(Predicted, Expected) :-
    (   number(Predicted),
        number(Expected)
    ->  Predicted =:= Expected
    ;   Predicted == Expected
    ).
