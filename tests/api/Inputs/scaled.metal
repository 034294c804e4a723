constant int factor [[function_constant(1)]];

int scaled(int value)
{
    return factor * value;
}
