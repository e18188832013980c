:- module(hunch_declarations,
          [ dataset/2,                  % +Name, :Source
            dataset/3,                  % +Name, :Source, +Options
            dataset_size/2,             % +Name, -Rows
            network/2,                  % +Name, :Architecture
            value/2,                    % +Row, -Value
            program_network/2,          % ?Name, ?Architecture
            given_by_host/2,            % +Kind, +Name
            adopt_declarations/1,       % +Module
            forget_program/1            % +Program
          ]).

/** <module> Data sets and networks

A declaration belongs to the current program. What a C++ host has supplied takes the place of a declaration of that
name.
*/

:- use_module(core).
:- use_module(question, [declarations_changed/0]).
:- autoload(architecture, [architecture_layers/3]).
:- autoload(neural, [declare_idx/6, declare_layers/4]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- autoload(library(lists), [member/2]).
:- autoload(library(option), [option/3]).

:- meta_predicate
    dataset(+, :),
    dataset(+, :, +),
    network(+, :).

:- dynamic
    present/4,                          % Program, Kind, Name, What: the text of the declaration, or `host`
    declaration/4.                      % Module, Kind, Name, Goal

%!  dataset(+Name:atom, :Source) is det.
%!  dataset(+Name:atom, :Source, +Options:list) is det.
%
%   Makes `Name(0)`, `Name(1)`, ... the rows of Source, which is idx(File). A relative File starts from the file being
%   loaded. The options shift(Pixels), rotate(Degrees) and scale(Share) distort pictures at random during training.

dataset(Name, Source) :-
    dataset(Name, Source, []).

dataset(Name, Module:Source, Options) :-
    must_be(atom, Name),
    must_be(ground, Source),
    must_be(list, Options),
    forall(member(Option, Options), check_distortion(Option)),
    (   Source = idx(File)
    ->  true
    ;   domain_error(dataset_source, Source)
    ),
    (   prolog_load_context(directory, Folder)
    ->  true
    ;   working_directory(Folder, Folder)
    ),
    absolute_file_name(File, Path, [relative_to(Folder)]),
    declare(Module, dataset, Name, read_dataset(Name, Path, Options)).

check_distortion(Option) :-
    (   compound(Option),
        compound_name_arguments(Option, Name, [Value]),
        memberchk(Name-Largest, [shift-1000.0, rotate-180.0, scale-0.9])
    ->  must_be(between(0.0, Largest), Value)
    ;   domain_error(dataset_option, Option)
    ).

read_dataset(Name, Path, Options, Program) :-
    option(shift(Shift), Options, 0),
    option(rotate(Rotate), Options, 0),
    option(scale(Scale), Options, 0),
    declare_idx(Program, Name, Path, Shift, Rotate, Scale),
    mark(Program, dataset, Name, Path).

%!  network(+Name:atom, :Architecture) is det.
%
%   Architecture is lenet(Outputs) or layers(List). Declaring a network again unchanged, as reloading its file does,
%   keeps what it has learned.

network(Name, Module:Architecture) :-
    must_be(atom, Name),
    architecture_layers(Architecture, Text, Layers),
    declare(Module, network, Name, make_network(Name, Text, Layers)).

make_network(Name, Text, Layers, Program) :-
    (   present(Program, network, Name, Text)
    ->  true
    ;   declare_layers(Program, Name, Text, Layers),
        mark(Program, network, Name, Text)
    ).

declare(Module, Kind, Name, Goal) :-
    current_program(Program),
    (   present(Program, Kind, Name, host)
    ->  true
    ;   call(Goal, Program)
    ),
    retractall(declaration(Module, Kind, Name, _)),
    assertz(declaration(Module, Kind, Name, Goal)).

mark(Program, Kind, Name, What) :-
    retractall(present(Program, Kind, Name, _)),
    assertz(present(Program, Kind, Name, What)),
    declarations_changed.

%!  given_by_host(+Kind:oneof([dataset, network]), +Name:atom) is det.

given_by_host(Kind, Name) :-
    current_program(Program),
    mark(Program, Kind, Name, host).

%!  adopt_declarations(+Module) is det.
%
%   A module file is loaded only once. This gives the current program what its directives gave the first one.

adopt_declarations(Module) :-
    current_program(Program),
    forall(( declaration(Module, Kind, Name, Goal), \+ present(Program, Kind, Name, _) ),
           call(Goal, Program)).

%!  forget_program(+Program) is det.

forget_program(Program) :-
    retractall(present(Program, _, _, _)).

%!  program_network(?Name:atom, ?Architecture:atom) is nondet.

program_network(Name, Architecture) :-
    current_program(Program),
    present(Program, network, Name, Architecture).

%!  dataset_size(+Name:atom, -Rows:integer) is det.

dataset_size(Name, Rows) :-
    current_program(Program),
    (   dataset_size(Program, Name, Size)
    ->  Rows = Size
    ;   existence_error(dataset, Name)
    ).

%!  value(+Row, -Value) is det.
%
%   Value is a row of a data set as it is stored: a number, or nested lists of numbers.

value(Row, Value) :-
    current_program(Program),
    row_value(Program, Row, Value).
