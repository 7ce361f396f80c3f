/** Whether a program is a shell that speaks POSIX, going by its name. */
export const isShell = (program: string): boolean => /(^|\/)(a|ba|da|k|mk|z)?sh$/.test(program)
