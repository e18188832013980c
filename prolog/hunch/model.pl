:- module(hunch_model,
          [ save_model/1,               % +File
            load_model/1,               % +File
            model_changed/0,
            program_module/2            % ?Program, ?Module
          ]).

/** <module> Model files
*/

:- use_module(core).
:- use_module(choice, []).
:- use_module(declarations, [program_network/2]).
:- use_module(question, [declarations_changed/0]).
:- autoload(neural, [read_model/4, write_model/4]).

%!  program_module(?Program, ?Module) is nondet.
%
%   The modules of a C++ host's runtimes. A program without any is the default one, and has all the others.

:- dynamic program_module/2.

%!  save_model(+File) is det.
%
%   Writes all that was learned, with the optimiser's state, to one safetensors file. The file is replaced atomically.

save_model(File) :-
    with_model(write_model, File).

%!  load_model(+File) is det.
%
%   Reads what save_model/1 wrote. A file that does not match the program is refused, and nothing changes.

load_model(File) :-
    with_model(read_model, File),
    declarations_changed,
    model_changed.

with_model(Action, File) :-
    absolute_file_name(File, Path),
    current_program(Program),
    findall(Name-Labels, ( program_network(Name, _), findall(Pair, labels(Program, Name, Pair), Labels) ), Networks),
    findall(Text-Heads, learnable_clause(Program, Text, Heads), Clauses),
    call(Action, Program, Path, Networks, Clauses).

labels(Program, Network, Predicate-Text) :-
    declared(Program, labels(head(Network, _, _, _), Table, _, Head)),
    functor(Head, Name, Arity),
    format(atom(Predicate), '~w/~w', [Name, Arity]),
    Table =.. [_|Labels],
    format(atom(Text), '~k', [Labels]).

learnable_clause(Program, Text, Heads) :-
    declared(Program, alternatives(learnable(Text), Alternatives, _)),
    length(Alternatives, Heads).

declared(Program, Spec) :-
    hunch_choice:declared(Id, _, Spec, _),
    hunch_choice:declared_in(Id, Module),
    (   program_module(Program, _)
    ->  once(program_module(Program, Module))
    ;   \+ program_module(_, Module)
    ).

%!  model_changed is det.
%
%   The user's own tables may hold what plain calls predicted before.

model_changed :-
    abolish_all_tables.
