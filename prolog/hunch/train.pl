:- module(hunch_train,
          [ train/3,                    % :Goal, :Examples, :Options
            accuracy/4,                 % :Goal, +Output, :Examples, -Share
            add_example/4               % +Program, +Purpose, +Goal, +Set
          ]).

/** <module> Training and testing
*/

:- use_module(core).
:- use_module(choice, [readings_expected/0]).
:- use_module(model, [model_changed/0]).
:- use_module(question).
:- autoload('concepts/examples', [add_scene_example/4, keep_weights/1, training_rules/1]).
:- autoload('explain/report', [train_reporting/4]).
:- autoload('gabl/examples', [add_reading/3, add_revisable/5, revise_epoch/3]).
:- autoload('gabl/validation', [guarded/5, validate/3]).
:- autoload(neural,
            [examples_add/4, examples_count/2, examples_keep/1, examples_new/1, trainer_advance/5, trainer_new/4]).
:- autoload(progress, [show_progress/2, end_progress/2]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/2, option/3]).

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
    must_be(list, Options),
    forall(member(Option, Options), check_option(Option)),
    current_program(Program),
    get_time(Start),
    purpose(Options, Purpose),
    setup_call_cleanup(examples_new(Set),
                       ( call_cleanup(collect(Program, Purpose, Goal, Examples, Module:Options, Set, Revisions),
                                      forget_questions),
                         findall(Option, ( option_type(Name, _), Option =.. [Name, _], option(Option, Options) ), Firsts),
                         ( Purpose = vem(_, Rules) -> Settings = [rules(Rules)|Firsts] ; Settings = Firsts ),
                         trainer_new(Program, Set, Settings, Trainer)
                       ),
                       release(Set)),
    flag(hunch_trainings, Count, Count + 1),
    current_prolog_flag(hunch_progress, Default),
    option(progress(Shown), Options, Default),
    option(every(Every), Options, 1_000_000_000_000),
    option(monitor(Monitor), Options, hunch_train:go_on),
    Train = interruptible(advance(run(Program, Trainer, Shown, Start, Module:Monitor, Every, Revisions, Guard, Purpose))),
    b_setval(hunch_training, true),
    call_cleanup((   memberchk(validation(Test, Output, Cases), Options)
                 ->  guarded(Program, Trainer, accuracy(Module:Test, Output, Module:Cases), Guard, Train)
                 ;   Guard = none,
                     call(Train)
                 ),
                 ( release(Trainer), publish(Purpose) )),
    b_setval(hunch_training, false).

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
option_type(progress, boolean).
option_type(monitor, callable).
option_type(every, between(1, 1_000_000_000_000)).

:- public go_on/1.

go_on(_).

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

:- meta_predicate interruptible(0).

% A host that keeps its signals, and any thread but the main one, is left alone.
interruptible(Goal) :-
    nb_setval(hunch_interrupted, false),
    (   thread_self(main),
        current_prolog_flag(signals, true)
    ->  setup_call_cleanup(on_signal(int, Old, note_interrupt), Goal, on_signal(int, _, Old))
    ;   call(Goal)
    ).

note_interrupt(_Signal) :-
    nb_setval(hunch_interrupted, true).

advance(Run) :-
    arg(6, Run, Every),
    advance(Run, 0, Every).

advance(Run, Done0, Due) :-
    Run = run(Program, Trainer, Shown, Start, Monitor, Every, Revisions, Guard, Purpose),
    ( Done0 =:= 0, Revisions \== none -> model_changed, revise_epoch(Program, Trainer, Revisions) ; true ),
    Most is Due - Done0,
    trainer_advance(Program, Trainer, 0.1, Most, progress(Epoch, Epochs, Done, Examples, Loss, Finished, Readings)),
    with_shares(Readings, progress{epoch: Epoch, epochs: Epochs, done: Done, examples: Examples, loss: Loss}, Basic),
    ( Done >= min(Due, Examples), ( Guard \== none ; Monitor \= _:(hunch_train:go_on) ) -> publish(Purpose) ; true ),
    (   Guard \== none,
        Done =:= Examples
    ->  validate(Guard, Epoch, Score),
        put_dict(validation, Basic, Score, Progress)
    ;   Progress = Basic
    ),
    ( Shown == true -> show_progress(Progress, Start) ; true ),
    (   Done >= min(Due, Examples),
        \+ call(Monitor, Progress)
    ->  Ending = stopped
    ;   Finished == true
    ->  Ending = finished
    ;   nb_getval(hunch_interrupted, true)
    ->  Ending = interrupted
    ;   true
    ),
    (   nonvar(Ending)
    ->  ( Guard \== none, Done < Examples -> publish(Purpose), validate(Guard, Epoch, _) ; true ),
        ( Shown == true -> end_progress(Progress, Start) ; true ),
        ( Ending == interrupted -> print_message(warning, hunch(interrupted(Epoch, Epochs))) ; true )
    ;   Next is Done mod Examples,
        NextDue is (Next // Every + 1) * Every,
        advance(Run, Next, NextDue)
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
